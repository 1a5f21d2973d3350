#include "cli/formats/array_source.hpp"

#include <algorithm>
#include <memory>

#include "cli/formats/byte_order.hpp"
#include "cli/formats/format.hpp"
#include "cli/formats/npy.hpp"
#include "cli/formats/raw_file.hpp"
#include "cli/formats/volume.hpp"
#include "core/format/limits.hpp"
#include "core/geometry/patch_grid.hpp"
#include "writer/declare/options.hpp"

namespace wavepatch::cli {
namespace {

using namespace detail;

/// What a name of the form NAME_XxYxZ_TYPE says; either ending may be missing.
struct NameParts {
  std::string field;
  std::vector<std::int64_t> dims;
  std::optional<Type> type;
};

NameParts parse_name(const fs::path& path) {
  NameParts parts{path.stem().string(), {}, {}};
  const auto take_ending = [&](const auto& parse) {
    const std::size_t mark = parts.field.rfind('_');
    if (mark == std::string::npos || mark == 0) return;
    try {
      if (parse(lower_case(parts.field.substr(mark + 1)))) parts.field.resize(mark);
    } catch (const Error&) {
      return;  // It belongs to the field's name.
    }
  };
  take_ending([&](const std::string& text) { return parts.type = parse_enum<Type>(text); });
  take_ending([&](const std::string& text) {
    if (text.find('x') != std::string::npos) parts.dims = parse_sizes(text);
    return !parts.dims.empty();
  });
  return parts;
}

ArrayLayout raw_layout(const Arguments& arguments, const NameParts& name) {
  const std::vector<std::int64_t>& dims = arguments.dims.empty() ? name.dims : arguments.dims;
  const std::optional<Type> type = arguments.type ? arguments.type : name.type;
  if (dims.size() < 2 || !type) {
    throw UsageError("a raw file needs ", dims.size() < 2 ? "--dims X,Y,Z" : "",
                     dims.size() < 2 && !type ? " and " : "", type ? "" : "--type",
                     ", or a name such as T_64x64x32_float32.raw");
  }
  ArrayLayout layout{.type = *type,
                     .dimensions = static_cast<int>(dims.size()),
                     .components = arguments.components.value_or(1)};
  std::copy(dims.begin(), dims.end(), layout.size.begin());
  return layout;
}

ArrayLayout npy_layout(const Arguments& arguments, const File& file) {
  const ArrayLayout layout = read_npy_header(file, arguments.components);
  Index3 dims{1, 1, 1};
  std::copy(arguments.dims.begin(), arguments.dims.end(), dims.begin());
  if ((!arguments.dims.empty() && dims != layout.size) ||
      arguments.type.value_or(layout.type) != layout.type) {
    reject("it holds ", layout.size, ' ', layout.type,
           " (x, y, z), which is not what --dims and --type say");
  }
  return layout;
}

/// A single number goes for every axis.
void apply_point(const char* option, const std::vector<double>& given, int dimensions,
                 std::array<double, 3>& point) {
  if (given.size() == 2 && dimensions == 3) {
    reject(option, " has two numbers, but the array has three axes; give one number or ",
           "three, and write decimals with a point");
  }
  if (given.size() == 1) point.fill(given[0]);
  std::copy(given.begin(), given.end(), point.begin());
}

GridInfo grid_of_one_field(const Arguments& arguments, const Geometry& geometry,
                           const ArrayLayout& layout, const std::string& default_name) {
  GridInfo grid;
  grid.name = arguments.grid.value_or("");
  grid.geometry = geometry;
  grid.patch = arguments.write.patch;
  FieldInfo& field = grid.fields.emplace_back();
  field.name = arguments.fields.empty() ? default_name : arguments.fields[0];
  field.type = layout.type;
  field.components = layout.components;
  check_grid(grid);
  check_field(grid, field);
  return grid;
}

Source source_of_array(GridInfo grid, const FileArray& array, std::uint64_t bytes) {
  Source source;
  source.files = 1;
  source.bytes = bytes;
  source.info.grids.push_back(std::move(grid));
  source.load = [array](int /*grid*/, int /*field*/, const Box& box, Buffer& buffer) {
    return array.load(box, buffer);
  };
  return source;
}

Source open_raw_or_npy(const Arguments& arguments, const std::shared_ptr<const File>& file,
                       int rank) {
  const NameParts name = parse_name(arguments.input);
  const bool npy = format_of(arguments.input) == Format::npy;
  ArrayLayout layout = npy ? npy_layout(arguments, *file) : raw_layout(arguments, name);
  if (Box{{}, layout.size}.empty()) reject("an array of ", layout.size, " has no samples");
  if (npy) {
    check_data_size(layout, file->size());
  } else {
    layout = locate_raw_samples(*file, layout, {arguments.offset, arguments.endian});
  }
  Geometry geometry{.points = layout.size, .dimensions = layout.dimensions};
  apply_point("--origin", arguments.origin, layout.dimensions, geometry.origin);
  apply_point("--spacing", arguments.spacing, layout.dimensions, geometry.spacing);
  GridInfo grid = grid_of_one_field(arguments, geometry, layout, name.field);
  const bool order_is_known = npy || arguments.endian || layout.big_endian;
  if (!order_is_known && rank == 0 && looks_big_endian(*file, layout)) {
    reject("its byte order seems to be big-endian: read as little-endian ", layout.type,
           ", its values are noise; give --endian big, or --endian little if they are right");
  }
  return source_of_array(std::move(grid), {file, layout},
                         static_cast<std::uint64_t>(array_bytes(layout)));
}

/// The rows around a rank's share of the patches.
Box rows_of_rank(const PatchGrid& patches, int rank, int ranks) {
  const std::int64_t first = patches.count() * rank / ranks;
  const std::int64_t end = patches.count() * (rank + 1) / ranks;
  if (first == end) return {};
  Box rows = hull(patches.box(first), patches.box(end - 1));
  const bool one_layer = patches.position(first)[2] == patches.position(end - 1)[2];
  for (int axis = 0; axis < (one_layer ? 1 : 2); ++axis) {
    rows.lo[axis] = 0;
    rows.hi[axis] = patches.extent().hi[axis];
  }
  return rows;
}

Source open_volume_file(const Arguments& arguments, int rank, int ranks) {
  const fs::path path = arguments.input;
  const Volume volume =
      format_of(path) == Format::nrrd ? read_nrrd_header(path) : read_meta_header(path);
  check_volume_fits(volume);
  GridInfo grid =
      grid_of_one_field(arguments, volume.geometry(), volume.layout, path.stem().string());
  const Box rows = rows_of_rank({grid, Centering::point}, rank, ranks);
  ScratchFile scratch(arguments.output);
  return source_of_array(std::move(grid),
                         rows.empty() ? FileArray{} : open_volume(volume, rows, scratch),
                         fs::file_size(volume.data_file));
}

}  // namespace

void check_array_arguments(const Arguments& arguments) {
  if (arguments.fields.size() > 1)
    throw UsageError("an array file holds one field, so give --field once");
  if (format_of(arguments.input) != Format::npy) raw_layout(arguments, parse_name(arguments.input));
}

Source open_array_file(const Arguments& arguments, int rank, int ranks) {
  const auto file = std::make_shared<const File>(arguments.input, File::Access::read);
  return in_context([&] { return concat("cannot read ", quote(arguments.input)); },
                    [&] {
                      return is_volume(format_of(arguments.input))
                                 ? open_volume_file(arguments, rank, ranks)
                                 : open_raw_or_npy(arguments, file, rank);
                    });
}

}  // namespace wavepatch::cli
