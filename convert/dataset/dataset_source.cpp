#include "convert/dataset/formats.hpp"

#include "convert/dataset/amr_selection.hpp"
#include "convert/dataset/dataset_sets.hpp"
#include "convert/dataset/dataset_sink.hpp"
#include "convert/dataset/mesh_selection.hpp"
#include "convert/dataset/references.hpp"
#include "convert/dataset/stored_fields.hpp"
#include "convert/dataset/variable_selection.hpp"
#include "convert/pipeline/box_source.hpp"
#include "wavepatch/convert/summary.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

constexpr std::size_t kAmrCacheBytes = 64 << 20;

/// Throws if the log has lost the line of a step that may be within `wanted`.
std::vector<std::int64_t> listed_steps(const Dataset& dataset, const StepRange& wanted) {
  const std::vector<StepEntry> entries = dataset.steps();
  std::vector<std::int64_t> numbers;
  std::optional<std::int64_t> suspect;
  for (std::int64_t i = 0; i < std::ssize(entries); ++i) {
    if (entries[i].step >= 0) {
      numbers.push_back(entries[i].step);
      if (entries[i].step <= wanted.first.value_or(0)) suspect.reset();
    } else if (!suspect && (numbers.empty() || numbers.back() < wanted.last)) {
      suspect = i;
    }
  }
  if (suspect) std::ignore = dataset.step_at(*suspect);
  return numbers;
}

/// The blocks join the `grids`.
void add_positioned_meshes(const MeshSelection& meshes, const Job& job,
                           std::vector<GridSelection>& grids, StepContent& source) {
  if (!meshes.empty() && !job.output.holds_meshes) {
    reject(job.output.name, " cannot hold the ",
           meshes.curvilinear.empty() ? kUnstructuredKind : kCurvilinearKind, " mesh of step ",
           source.info.step, "; choose what it can hold with --grid or --field");
  }
  source.info.curvilinear.clear();
  for (const BlockSelection& mesh : meshes.curvilinear) {
    for (const GridSelection& block : mesh.blocks) {
      source.mesh_of_block[static_cast<int>(grids.size())] = source.info.curvilinear.size();
      grids.push_back(block);
    }
    source.info.curvilinear.push_back({mesh.mesh.info().name, {}, {}, mesh.mesh.info().attributes});
  }
  source.info.unstructured.clear();
  for (const CellSelection& mesh : meshes.unstructured)
    source.info.unstructured.emplace_back(mesh.mesh.info()).fields = mesh.fields;
  source.load_cells = [all = meshes.unstructured](int mesh, int rank, int ranks) {
    return all[mesh].read(rank, ranks);
  };
}

void add_variables(const std::vector<VariableSelection>& variables, StepContent& source) {
  source.info.variables.clear();
  for (const VariableSelection& variable : variables)
    source.info.variables.push_back(variable.info());
  source.load_variable = [variables](int number, const Slab& slab, void* out) {
    variables[number].read(slab, out);
  };
}

/// Each selected grid as a mesh of its own, and the particles that go with them.
StepContent select_from_step(const Step& step, const Job& job, bool moves_chunks) {
  const Request request = job.output.holds_variables
                              ? with_coordinates(step.info(), job.request).value_or(job.request)
                              : job.request;
  if (!request.particles && !request.grid && request.fields.empty()) {
    require_convertible(step.info());
  }
  const bool only_particles =
      request.particles || (!step.info().particles.empty() &&
                            std::ranges::none_of(step.info().meshes, [](const MeshInfo& mesh) {
                              return mesh.is_readable && mesh.kind != kParticleKind;
                            }));
  const MeshSelection meshes = only_particles ? MeshSelection() : select_meshes(step, request);
  std::vector<GridSelection> parts;
  if (meshes.rest) parts = select_grids(step, *meshes.rest, !job.output.holds_amr);
  const auto amr = meshes.rest && job.output.holds_amr ? select_amr(step, *meshes.rest)
                                                       : std::vector<AmrSelection>();
  StepContent source{step.info(), {}};
  add_amr_meshes(amr, request, source);
  add_positioned_meshes(meshes, job, parts, source);
  if (const std::optional<Request> rest = without_variables(step.info(), request)) {
    add_particle_sets(step, parts, {job.ranks, *rest, job.output, job.progress}, source);
  } else {
    source.info.particles.clear();
  }
  add_variables(select_variables(step, request, parts), source);
  source.info.grids.clear();
  for (const GridSelection& part : parts) {
    const GridInfo& grid = part.info();
    source.info.grids.push_back({grid.name, part.mesh.geometry(grid.geometry), grid.patch, {}});
    for (const GridField& field : part.fields) {
      source.info.grids.back().fields.emplace_back(field.info()).tolerance =
          field.info().error_at(part.mesh.level);
    }
  }
  if (moves_chunks) add_stored_fields(step, parts, request, source);

  source.load = [parts](int grid, int number, const Box& box, Buffer& buffer) {
    const LevelMesh& mesh = parts[grid].mesh;
    const GridField& field = parts[grid].fields[number];
    const FieldInfo& info = field.info();
    const Index3 shift = mesh.samples(field.grid().geometry, info.centering).lo;
    Box stored = box;
    for (int axis = 0; axis < 3; ++axis) {
      stored.lo[axis] += shift[axis];
      stored.hi[axis] += shift[axis];
    }
    const Region region{at_level_zero(stored, mesh.level),
                        mesh.level,
                        buffer.reserve(box.volume() * info.components * size_of(info.type)),
                        {.planar = true}};
    field.read(region);
    return component_views<const std::byte>(std::array<const std::byte*, 1>{buffer.data()}, box,
                                            region.memory, size_of(info.type), info.components);
  };
  return source;
}

class DatasetSource final : public BoxSource {
 public:
  explicit DatasetSource(const Job& job) : BoxSource(job) {
    const Request& request = job.request;
    open_on_every_rank([&] {
      dataset_ = std::make_unique<Dataset>(request.input, ReadOptions{request.write.threads});
    });
    const bool takes_all = request.steps || job.output.steps == FileFormat::Steps::series ||
                           (!request.is_extraction && job.output.is_appendable());
    choose_steps(job, [&] {
      if (!takes_all || dataset_->step_count() == 0) {
        return std::vector{dataset_->last_step().info().step};
      }
      return steps_within(listed_steps(*dataset_, request.steps.value_or(StepRange())), request);
    });
  }

  [[nodiscard]] Attributes attributes() const override { return dataset_->attributes(); }
  [[nodiscard]] const Dataset* dataset() const override { return dataset_.get(); }
  [[nodiscard]] ReadStatistics statistics() const override { return dataset_->statistics(); }
  /// Its steps then suit only a Writer, since particles and cells may come without their values.
  void move_chunks() { moves_chunks_ = true; }

 protected:
  [[nodiscard]] StepContent describe(std::size_t index) const override {
    const Step step = dataset_->step(steps()[index]);
    // The boxes of an AMR mesh are read one by one, and many lie in one patch.
    dataset_->set_cache_bytes(
        step.info().amr.empty() || !job().output.is_appendable() ? 0 : kAmrCacheBytes);
    return select_from_step(step, job(), moves_chunks_);
  }
  void check_samples(std::int64_t step) const override {
    const std::vector<std::string> damage = dataset_->step(step).verify();
    if (!damage.empty()) fail(ErrorKind::damaged, damage[0]);
  }

 private:
  std::unique_ptr<Dataset> dataset_;
  bool moves_chunks_ = false;
};

std::unique_ptr<InputSource> open_dataset(const Job& job) {
  return std::make_unique<DatasetSource>(job);
}

Summary write_to_dataset(const Job& job, InputSource& source) {
  if (auto* dataset = dynamic_cast<DatasetSource*>(&source)) dataset->move_chunks();
  return write_dataset(job, source);
}

}  // namespace

FileFormat dataset_format() {
  return {.name = "a dataset",
          .extensions = {".wvp"},
          .steps = FileFormat::Steps::appendable,
          .holds_amr = true,
          .holds_meshes = true,
          .holds_particles = true,
          .holds_variables = true,
          .holds_attributes = true,
          .open = open_dataset,
          .write = write_to_dataset};
}

}  // namespace wavepatch::convert
