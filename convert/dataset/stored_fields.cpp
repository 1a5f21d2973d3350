#include "convert/dataset/stored_fields.hpp"

#include "core/format/step_metadata.hpp"
#include "core/format/stored_samples.hpp"
#include "wavepatch/support/stored.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

class StoredFields {
 public:
  StoredFields(const Step& step, const Request& request, StepContent& content)
      : step_(step), request_(request), content_(content) {}

  void add_grid(int number, const GridSelection& grid) {
    const Geometry& geometry = grid.of_block ? grid.of_block->geometry : grid.info().geometry;
    const LevelMesh& mesh = grid.of_block ? grid.of_block->mesh : grid.mesh;
    if (mesh.level > 0) return;
    const std::string& name = grid.info().name;
    for (int f = 0; f < std::ssize(grid.fields); ++f) {
      const FieldInfo& field = grid.fields[f].info();
      auto stored =
          grid.of_block
              ? step_.stored(kCurvilinearKind,
                             content_.info.curvilinear[content_.mesh_of_block.at(number)].name,
                             field.name, name)
              : step_.stored(kGridKind, name, field.name);
      if (stored && mesh.points != geometry.extent(Centering::point))
        stored = stored->part_moved(negated(mesh.samples(geometry, field.centering).lo));
      add(kGridKind, number, f, stored);
    }
  }

  void add_amr(int number) {
    const AmrInfo& mesh = content_.info.amr[number];
    const AmrGeometry& all =
        std::ranges::find(step_.info().amr, mesh.name, &AmrInfo::name)->geometry;
    const bool is_whole = mesh.geometry.domain == all.domain && mesh.geometry.ratios == all.ratios;
    for (int f = 0; f < std::ssize(mesh.fields); ++f) {
      const auto stored = step_.stored(kAmrKind, mesh.name, mesh.fields[f].name);
      add(kAmrKind, number, f, stored && !is_whole ? stored->part_moved({}) : stored);
    }
  }

  void add_variable(int number) {
    const VariableInfo& variable = content_.info.variables[number];
    const auto original =
        std::ranges::find(step_.info().variables, variable.name, &VariableInfo::name);
    if (variable.shape == original->shape)
      add(kVariableRecord, number, 0, step_.stored(kVariableRecord, variable.name, variable.name));
  }

  /// Rows are copied in all fields or in none.
  void add_rows(const char* kind, int number, const std::string& mesh,
                const std::vector<FieldInfo>& fields) {
    std::vector<std::shared_ptr<const StoredSamples>> stored;
    for (const FieldInfo& field : fields) {
      if (!stored.emplace_back(step_.stored(kind, mesh, field.name))) return;
    }
    for (int f = 0; f < std::ssize(stored); ++f) add(kind, number, f, stored[f]);
  }

 private:
  void add(const char* kind, int mesh, int field,
           const std::shared_ptr<const StoredSamples>& stored) {
    if (!stored) return;
    content_.stored[{kind, mesh, field}] =
        request_.was_given("patch") ? in_writers_patches(stored) : stored;
  }

  const Step& step_;
  const Request& request_;
  StepContent& content_;
};

/// Rows get their files and their places there from their positions.
bool sorts_particles_anew(const Request& request) {
  return request.write.files > 0 || request.write.partition_factor ||
         !request.options_for(kPosition, true).bound().is_exact();
}

}  // namespace

void add_stored_fields(const Step& step, const std::vector<GridSelection>& grids,
                       const Request& request, StepContent& content) {
  StoredFields fields(step, request, content);
  const StepInfo& info = content.info;
  for (int g = 0; g < std::ssize(grids); ++g) fields.add_grid(g, grids[g]);
  for (int m = 0; m < std::ssize(info.amr); ++m) fields.add_amr(m);
  for (int v = 0; v < std::ssize(info.variables); ++v) fields.add_variable(v);
  if (request.box || request.bounds) return;
  for (int m = 0; m < std::ssize(info.unstructured); ++m)
    fields.add_rows(kUnstructuredKind, m, info.unstructured[m].name, info.unstructured[m].fields);
  if (request.selects_particles() || sorts_particles_anew(request)) return;
  for (int s = 0; s < std::ssize(info.particles); ++s)
    fields.add_rows(kParticleKind, s, info.particles[s].name, info.particles[s].fields);
}

}  // namespace wavepatch::convert
