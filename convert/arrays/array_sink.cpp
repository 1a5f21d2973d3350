#include "convert/arrays/array_sink.hpp"

#include "convert/arrays/npy.hpp"
#include "convert/dataset/amr_selection.hpp"
#include "convert/dataset/grid_selection.hpp"
#include "convert/dataset/mesh_selection.hpp"
#include "convert/dataset/variable_selection.hpp"
#include "convert/pipeline/input_source.hpp"
#include "convert/staging/staged_files.hpp"
#include "wavepatch/convert/summary.hpp"
#include "wavepatch/support/buffer.hpp"
#include "wavepatch/support/strided_view.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

constexpr std::int64_t kTileBytes = 32 << 20;

/// Parts of the box that end at patch boundaries, so that each patch is decoded once, and that
/// span whole rows, so that they are a few long runs of the file.
std::vector<Box> tiles_of(const Box& box, const GridField& field, int level,
                          std::int64_t tuple_bytes, int ranks) {
  const Index3& patch = field.grid().patch;
  const std::int64_t row_bytes = box.at_level(level).size()[0] * tuple_bytes;
  const std::int64_t patch_rows = (patch[1] * std::min(patch[2], box.size()[2]) >> 2 * level) + 1;
  const std::int64_t height =
      patch[1] * std::max<std::int64_t>(kTileBytes / row_bytes / patch_rows, 1);
  const std::int64_t layers = std::min(height / box.size()[1], box.size()[2] / patch[2] / ranks);
  const std::int64_t depth = patch[2] * std::max<std::int64_t>(layers, 1);
  std::vector<Box> tiles;
  for (std::int64_t z = box.lo[2] / patch[2] * patch[2]; z < box.hi[2]; z += depth) {
    for (std::int64_t y = box.lo[1] / patch[1] * patch[1]; y < box.hi[1]; y += height) {
      tiles.push_back(box.intersection({{0, y, z}, {box.hi[0], y + height, z + depth}}));
    }
  }
  return tiles;
}

/// The planes of the box that neighbouring tiles fill whole.
Box planes_of(std::span<const Box> tiles, Box box) {
  if (tiles.empty()) return {};
  box.lo[2] = tiles.front().lo[1] == box.lo[1] ? tiles.front().lo[2] : tiles.front().hi[2];
  box.hi[2] = tiles.back().hi[1] == box.hi[1] ? tiles.back().hi[2] : tiles.back().lo[2];
  return box.empty() ? Box{} : box;
}

void write_tile(const ConstView& tile, const Box& box, const Box& own_planes, SharedFiles& files,
                const SampleTarget& target) {
  const Box part = box.intersection(target.samples);
  if (part.empty()) return;
  const Index3 strides = packed_strides(target.samples.size(), tile.strides[0]);
  const Index3& corner = target.samples.lo;
  const auto start_of_plane = [&](std::int64_t z) {
    return target.offset +
           (std::clamp(z, corner[2], target.samples.hi[2]) - corner[2]) * strides[2];
  };
  const SharedFiles::Stretch own{start_of_plane(own_planes.lo[2]),
                                 start_of_plane(own_planes.hi[2])};
  // Whole planes follow each other in the tile and in the file.
  const bool whole_planes = part.size()[1] == box.size()[1] &&
                            part.size()[1] == target.samples.size()[1] &&
                            part.size()[0] == box.size()[0];
  const std::int64_t planes = whole_planes ? part.size()[2] : 1;
  const auto run_bytes =
      static_cast<std::size_t>(part.size()[0] * part.size()[1] * planes * strides[0]);
  for (Index3 at = part.lo; at[2] < part.hi[2]; at[2] += planes) {
    std::uint64_t offset = target.offset;
    for (int axis = 0; axis < 3; ++axis) offset += (at[axis] - corner[axis]) * strides[axis];
    files.write(target.file, offset, {tile.at(at), run_bytes}, own);
  }
}

/// Nothing if the request is for a field.
std::optional<Variable> select_variable(const Step& step, const Request& request) {
  if (without_variables(step.info(), request)) return std::nullopt;
  const std::vector<VariableSelection> taken = select_variables(step, request, {});
  if (request.fields.empty() && taken.size() > 1) {
    reject("step ", step.info().step,
           " has several variables, so name one: ", list_names(step.info().variables));
  }
  Variable variable = request.fields.empty() ? taken[0].stored() : step.variable(request.fields[0]);
  if (variable.info().meaning == Meaning::text)
    reject(quote(variable.info().name), " is text, which `wavepatch info --json` prints");
  return variable;
}

Summary write_variable_file(const Job& job, const Variable& variable, std::int64_t step) {
  const Request& request = job.request;
  const VariableInfo& info = variable.info();
  std::optional<GridField> field;
  if (const std::optional<Field>& samples = variable.samples())
    field = as_requested(GridField(*samples), request);
  const Type type = field ? field->info().type : info.type;
  const std::string header = extension_of(request.output) == ".npy"
                                 ? npy_header(type, info.meaning == Meaning::complex, info.shape)
                                 : "";
  StagedFiles staged(job.ranks, {request.output}, request.write);
  job.ranks.first_does([&] { staged.files().write(0, 0, bytes_of(header)); });
  if (field) {
    write_samples(job.ranks, *field, field->extent(), 0, staged.files(),
                  {{0, header.size(), field->extent()}}, job.progress);
  }
  staged.publish();
  return {{{"step", step}, {"field", info.name}, {"shape", info.shape}, {"type", to_string(type)}},
          concat("step ", step, ", ", quote(info.name), ", ", counted(info.count(), "value"),
                 " of ", type)};
}

}  // namespace

void write_samples(const Ranks& ranks, const GridField& field, const Box& box, int level,
                   SharedFiles& files, const std::vector<SampleTarget>& targets,
                   const std::function<void(double)>& progress) {
  const auto tuple_bytes =
      static_cast<std::int64_t>(size_of(field.info().type)) * field.info().components;
  const std::vector<Box> tiles = tiles_of(box, field, level, tuple_bytes, ranks.size());
  const std::size_t first = tiles.size() * ranks.rank() / ranks.size();
  const std::size_t end = tiles.size() * (ranks.rank() + 1) / ranks.size();
  const Box own_planes =
      planes_of(std::span(tiles).subspan(first, end - first), box).at_level(level);
  Buffer buffer;
  files.in_parts(end - first, [&](std::size_t i) {
    const Box& tile = tiles[first + i];
    const Box part = tile.at_level(level);
    const Region region{tile, level, buffer.reserve(part.volume() * tuple_bytes)};
    field.read(region);
    for (const SampleTarget& target : targets) {
      write_tile(packed_view(buffer.data(), part, tuple_bytes), part, own_planes, files, target);
    }
    progress(static_cast<double>(i + 1) / static_cast<double>(end - first));
  });
}

Summary write_array_file(const Job& job, InputSource& source) {
  const Request& request = job.request;
  std::optional<Variable> variable;
  std::optional<GridField> field;
  Box box;
  std::string resolution;
  job.ranks.all_do([&] {
    const Step step = source.dataset()->step(source.steps()[0]);
    variable = select_variable(step, request);
    if (variable) return;
    const std::optional<Field> of_block = select_block_field(step, request);
    field = as_requested(of_block ? GridField(*of_block) : select_field(step, request), request);
    resolution = describe_resolution(step, request);
    box = selected_box(*field, request);
  });
  if (variable) return write_variable_file(job, *variable, source.steps()[0]);
  const FieldInfo& info = field->info();
  const Box samples = box.at_level(request.level);
  const ArrayLayout layout{.type = info.type,
                           .size = samples.size(),
                           .dimensions = field->grid().geometry.dimensions,
                           .components = info.components,
                           .is_complex = info.meaning == Meaning::complex};
  const std::string header = extension_of(request.output) == ".npy" ? npy_header(layout) : "";
  StagedFiles staged(job.ranks, {request.output}, request.write);
  staged.refuse_more_than_the_disk(array_bytes(layout));
  job.ranks.first_does([&] { staged.files().write(0, 0, bytes_of(header)); });
  write_samples(job.ranks, *field, box, request.level, staged.files(),
                {{0, header.size(), samples}}, job.progress);
  staged.publish();
  return {{{"step", source.steps()[0]},
           {"field", info.name},
           {"level", request.level},
           {"dims", layout.size},
           {"type", to_string(info.type)},
           {"components", info.components}},
          concat("step ", source.steps()[0], ", ", quote(info.name), " at ", resolution, ", ",
                 layout.size, ' ', info.type)};
}

}  // namespace wavepatch::convert
