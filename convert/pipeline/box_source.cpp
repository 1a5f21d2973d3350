#include "convert/pipeline/box_source.hpp"

#include "convert/pipeline/appending.hpp"
#include "convert/pipeline/field_options.hpp"
#include "convert/pipeline/signal_watch.hpp"
#include "convert/pipeline/unpacking.hpp"
#include "core/format/step_log.hpp"
#include "core/format/step_metadata.hpp"
#include "core/format/stored_samples.hpp"
#include "core/geometry/patch_grid.hpp"
#include "meshes/variable/patch.hpp"
#include "wavepatch/missing_samples.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/packing.hpp"
#include "wavepatch/support/patch_size.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

constexpr std::size_t kBandBytes = 16 << 20;

/// An equal share of the patches in row order, as bands of neighbours along x.
std::vector<Box> own_bands(const PatchGrid& patches, std::size_t tuple_bytes, const Ranks& ranks) {
  std::vector<Box> bands;
  const std::int64_t end = patches.count() * (ranks.rank() + 1) / ranks.size();
  for (std::int64_t patch = patches.count() * ranks.rank() / ranks.size(); patch < end; ++patch) {
    const Box box = patches.box(patch);
    if (bands.empty() || box.lo[0] == 0 || bands.back().volume() * tuple_bytes >= kBandBytes) {
      bands.push_back(box);
    } else {
      bands.back().hi[0] = box.hi[0];
    }
  }
  return bands;
}

/// The writer asks for a patch at a time, in row order, and a band takes far fewer reads.
class BandCache {
 public:
  using Load = std::function<std::vector<ConstView>(const Box& band, Buffer&)>;

  /// Gives the field this rank's share of the patches.
  void add_bands(OutputField& field, const GridInfo& grid, const Ranks& ranks, const Load& load) {
    const std::size_t tuple_bytes = size_of(field.type) * field.options.components;
    for (const Box& band : own_bands({grid, field.options.centering}, tuple_bytes, ranks)) {
      field.add_box(band, [this, &field, band, load](const Box& box, void* out) {
        copy(field, band, load, box, out);
      });
    }
  }

 private:
  void copy(const OutputField& field, const Box& band, const Load& load, const Box& box,
            void* out) {
    if (held_ != std::pair(&field, band)) {
      stop_if_interrupted();
      held_ = {};
      views_ = load(band, buffer_);
      held_ = {&field, band};
    }
    const std::size_t width = size_of(field.type);
    auto* next = static_cast<std::byte*>(out);
    for (const ConstView& component : views_) {
      copy_box(component, packed_view(next, box, width), box, width);
      next += box.volume() * width;
    }
  }

  std::pair<const OutputField*, Box> held_;
  Buffer buffer_;
  std::vector<ConstView> views_;
};

/// Tells the writer where a dataset has the chunks of a field, which keeps its codec unless the
/// request changes that or its tolerance.
void offer_stored(const StepContent& source, const char* kind, int mesh, int field,
                  const FieldInfo& info, const Request& request, FieldOptions& options) {
  const auto found = source.stored.find({kind, mesh, field});
  if (found == source.stored.end()) return;
  const FieldInfo& original = found->second->info;
  if (Packing::of(original) && !Packing::of(info)) return;  // It is being unpacked.
  options.stored = found->second;
  if (!request.was_given("codec") && (options.bound().is_exact() || !is_float(info.type)))
    options.codec = original.codec;
}

/// For particles or cells that the writer takes from a dataset itself. False if it cannot.
bool add_stored_rows(const StepContent& source, const char* kind, int mesh,
                     const std::vector<FieldInfo>& fields, const Request& request,
                     std::deque<OutputTableField>& output) {
  for (int f = 0; f < std::ssize(fields); ++f) {
    FieldOptions options = options_for(fields[f], request, f == 0);
    offer_stored(source, kind, mesh, f, fields[f], request, options);
    if (!options.stored) return false;
    output.push_back({fields[f].name, fields[f].type, std::move(options)});
  }
  return !fields.empty();
}

void add_particles(const ParticleSetInfo& set, const Particles& particles, const Request& request,
                   OutputStep& step) {
  OutputParticles& output = step.add_particles(set.name);
  output.attributes = set.attributes;
  for (std::size_t i = 0; i < set.fields.size(); ++i) {
    const FieldInfo& info = set.fields[i];
    output.add_field(info.name, info.type, options_for(info, request, i == 0))
        .arrays.push_back({particles.count, info.type, {particles.columns[i].bytes.data()}});
  }
}

void add_cells(const UnstructuredInfo& mesh, const MeshPiece& piece, const Request& request,
               OutputStep& step) {
  OutputUnstructured& output = step.add_unstructured(mesh.name);
  output.attributes = mesh.attributes;
  output.is_poly_data = mesh.is_poly_data;
  output.point_id_name = mesh.point_id_name;
  output.cell_id_name = mesh.cell_id_name;
  output.add_piece({.points = piece.points,
                    .cell_types = piece.cells.types,
                    .offsets = piece.cells.offsets,
                    .connectivity = piece.cells.connectivity,
                    .faces = piece.cells.faces,
                    .point_ids = piece.point_ids,
                    .cell_ids = piece.cell_ids,
                    .point_numbers = piece.point_numbers,
                    .cell_numbers = piece.cell_numbers});
  for (std::size_t i = 0; i < mesh.fields.size(); ++i) {
    const FieldInfo& info = mesh.fields[i];
    output.add_field(info.name, info.type, options_for(info, request, i == 0))
        .arrays.push_back({info.centering == Centering::point ? piece.points : piece.cells.count(),
                           info.type,
                           {piece.columns[i].bytes.data()}});
  }
}

/// Each rank takes boxes that lie close together, so that few patches are shared.
void add_amr(const StepContent& source, int number, const Request& request, const Ranks& ranks,
             OutputStep& step) {
  const AmrInfo& mesh = source.info.amr[number];
  OutputAmr& output = step.add_amr(mesh.geometry, mesh.name);
  output.attributes = mesh.attributes;
  output.allow_gaps = true;  // Any that it has are those of the source.
  for (int f = 0; f < std::ssize(mesh.fields); ++f) {
    const FieldInfo& info = mesh.fields[f];
    FieldOptions options = options_for(info, request, false);
    offer_stored(source, kAmrKind, number, f, info, request, options);
    output.add_field(info.name, info.type, std::move(options), info.nodal);
  }
  for (int r = 0; r < mesh.geometry.refinements(); ++r) {
    // The first share is the largest, so the ranks take turns at it.
    const auto share =
        share_of_boxes(mesh.boxes[r].all(), (ranks.rank() + r) % ranks.size(), ranks.size());
    for (int f = 0; f < std::ssize(mesh.fields) && !mesh.boxes[r].empty(); ++f) {
      OutputAmrField& field = output.fields[f];
      if (!source.amr_samples(number, f, r, 0)) {
        field.options.allow_gaps = true;
        continue;
      }
      for (const std::size_t box : share) {
        field.add_box(r, samples_on(mesh.boxes[r][box], field.nodal),
                      [read = source.amr_samples(number, f, r, box)](const Box& part, void* out) {
                        stop_if_interrupted();
                        read(part, out);
                      });
      }
    }
  }
}

void add_variable(const StepContent& source, int number, const Request& request, const Ranks& ranks,
                  BandCache& cache, OutputStep& step) {
  const VariableInfo& info = source.info.variables[number];
  OutputVariable& variable =
      step.add_variable(info.name, info.type, info.shape, options_for(info, request));
  variable.texts = info.texts;
  if (info.meaning == Meaning::text || check_shape(info.shape) == 0) return;
  const Index3 size = folded(info.shape);
  offer_stored(source, kVariableRecord, number, 0, info, request, variable.options);
  const Index3 patch =
      patch_of_copies(std::span(&variable, 1), variable_patch(size, request.write.patch));
  const GridInfo grid{info.name, {.points = size}, patch, {}};
  check_grid(grid);
  cache.add_bands(variable, grid, ranks, [&source, &info, number](const Box& band, Buffer& buffer) {
    const std::size_t tuple_bytes = size_of(info.type) * info.components;
    std::byte* next = buffer.reserve(band.volume() * tuple_bytes);
    for (const Slab& slab : slabs_of(band, info.shape))
      source.load_variable(number, slab, std::exchange(next, next + slab.volume() * tuple_bytes));
    return component_views<const std::byte>(std::array<const std::byte*, 1>{buffer.data()}, band,
                                            {}, size_of(info.type), info.components);
  });
}

/// An output without variables has the coordinates in its grids.
void drop_coordinates(StepContent& content, const FileFormat& output) {
  for (const VariableInfo& variable : content.info.variables) {
    if (variable.labels.is_coordinate) continue;
    reject(output.name, " cannot hold the variable ", quote(variable.name),
           "; choose what it can hold with --grid or --field");
  }
  content.info.variables.clear();
}

void add_fields(const StepInfo& step, std::set<std::string>& names) {
  for (const GridInfo& grid : step.grids) {
    for (const FieldInfo& field : grid.fields) names.insert(field.name);
  }
  for (const AmrInfo& mesh : step.amr) {
    for (const FieldInfo& field : mesh.fields) names.insert(field.name);
  }
  for (const UnstructuredInfo& mesh : step.unstructured) {
    for (const FieldInfo& field : mesh.fields) names.insert(field.name);
  }
  for (const ParticleSetInfo& set : step.particles) {
    for (const FieldInfo& field : set.fields) names.insert(field.name);
  }
  for (const VariableInfo& variable : step.variables) names.insert(variable.name);
}

/// A misspelt name would leave its field with the general tolerance.
void check_field_bounds(const Request& request, const std::set<std::string>& names) {
  for (const std::string& name : request.named_fields()) {
    if (names.contains(name)) continue;
    fail(ErrorKind::not_found, quote(name), " is given a tolerance, but no such field is written");
  }
}

void with_output_step(const Ranks& ranks, const StepContent& source, const Request& request,
                      std::set<std::string>& warnings,
                      const std::function<void(const OutputStep&)>& write) {
  BandCache cache;
  const auto protect = [&](OutputField& field) {
    if (!protect_missing_samples(ranks, field)) return;
    warnings.insert(concat(quote(field.name),
                           " is lossless in the steps where it has a second missing value, or "
                           "samples outside its valid range"));
  };
  OutputStep step{source.info.step, source.info.time, source.info.attributes};
  for (const CurvilinearInfo& mesh : source.info.curvilinear)
    step.add_curvilinear(mesh.name).attributes = mesh.attributes;
  for (int g = 0; g < std::ssize(source.info.grids); ++g) {
    GridInfo grid = source.info.grids[g];
    const bool is_block = source.mesh_of_block.contains(g);
    OutputGrid& output = is_block ? step.curvilinear[source.mesh_of_block.at(g)].add_block(
                                        grid.geometry.points, grid.name)
                                  : step.add_grid(grid.geometry, grid.name);
    for (int f = 0; f < std::ssize(grid.fields); ++f) {
      const FieldInfo& info = grid.fields[f];
      OutputField& field =
          output.add_field(info.name, info.type, options_for(info, request, is_block && f == 0));
      offer_stored(source, kGridKind, g, f, info, request, field.options);
    }
    grid.patch =
        patch_of_copies(output.fields, choose_patch(grid.geometry.points, request.write.patch));
    check_grid(grid);
    for (int f = 0; f < std::ssize(grid.fields); ++f) {
      OutputField& field = output.fields[f];
      cache.add_bands(field, grid, ranks, [&source, g, f](const Box& band, Buffer& buffer) {
        return source.load(g, f, band, buffer);
      });
      protect(field);
    }
  }
  for (int v = 0; v < std::ssize(source.info.variables); ++v) {
    add_variable(source, v, request, ranks, cache, step);
    protect(step.variables.back());
  }
  for (int mesh = 0; mesh < std::ssize(source.info.amr); ++mesh)
    add_amr(source, mesh, request, ranks, step);
  std::vector<Particles> particles(source.info.particles.size());
  std::vector<MeshPiece> pieces(source.info.unstructured.size());
  ranks.all_do([&] {
    for (int mesh = 0; mesh < std::ssize(pieces); ++mesh) {
      const UnstructuredInfo& info = source.info.unstructured[mesh];
      OutputUnstructured copy{info.name, info.attributes};
      if (add_stored_rows(source, kUnstructuredKind, mesh, info.fields, request, copy.fields)) {
        step.unstructured.push_back(std::move(copy));
        continue;
      }
      pieces[mesh] = source.load_cells(mesh, ranks.rank(), ranks.size());
      add_cells(info, pieces[mesh], request, step);
    }
    for (int set = 0; set < std::ssize(particles); ++set) {
      const ParticleSetInfo& info = source.info.particles[set];
      OutputParticles copy{info.name, info.attributes};
      if (add_stored_rows(source, kParticleKind, set, info.fields, request, copy.fields)) {
        step.particles.push_back(std::move(copy));
        continue;
      }
      particles[set] = source.load_particles(set, ranks.rank(), ranks.size());
      add_particles(info, particles[set], request, step);
    }
  });
  write(step);
}

}  // namespace

void BoxSource::open_on_every_rank(const std::function<void()>& open_input) const {
  job_.ranks.first_does(open_input);
  job_.ranks.all_do([&] {
    if (job_.ranks.rank() != 0) open_input();
  });
}

OpenStep BoxSource::open(std::size_t index) {
  const Request& request = job_.request;
  StepContent content;
  job_.ranks.all_do([&] {
    content = describe(index);
    if (!job_.output.holds_variables) drop_coordinates(content, job_.output);
    refuse_second_fills(content.info, request, dataset() != nullptr);
    unpack_where_needed(content, request);
  });
  job_.ranks.first_does([&] {
    files_.bytes_read += content.bytes;
    files_.files_opened += content.files;
    std::set<std::string> names;
    add_fields(content.info, names);
    if (steps().size() <= 1) check_field_bounds(request, names);
    // Only labelled steps have coordinates, and a damaged last step must not stop any others.
    const auto is_coordinate = [](const VariableInfo& one) { return one.labels.is_coordinate; };
    if (index > 0 || std::ranges::none_of(content.info.variables, is_coordinate)) return;
    if (const std::optional<Dataset> output = appended_to(request)) {
      in_context([&] { return concat("cannot append to ", quote(request.output)); },
                 [&] {
                   refuse_misfit(content, output->last_step(), !has_own_numbers() && !request.time);
                 });
    }
  });
  return [this, &request, content](std::optional<std::int64_t> last_written,
                                   const std::function<void(const OutputStep&)>& write) mutable {
    if (steps().empty()) {
      content.info.step = request.step ? *request.step : number_after(last_written);
      content.info.time = static_cast<double>(content.info.step);
    }
    content.info.time = request.time.value_or(content.info.time);
    with_output_step(job_.ranks, content, request, warnings_, write);
  };
}

void BoxSource::check_series(bool samples) const {
  std::set<std::string> names;
  for (std::size_t i = 0; i < steps().size(); ++i) {
    add_fields(describe(i).info, names);
    if (samples) check_samples(steps()[i]);
  }
  check_field_bounds(job_.request, names);
}

}  // namespace wavepatch::convert
