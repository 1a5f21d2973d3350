#include "wavepatch/pipeline/mesh_choice.hpp"

#include <algorithm>

#include "wavepatch/support/amr.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::vtkio {
namespace {

using namespace detail;

const GridInfo* grid_named(const StepInfo& step, const std::string& name) {
  for (const GridInfo& grid : step.grids) {
    if (grid.name == name) return &grid;
  }
  return name.empty() && !step.grids.empty() ? step.grids.data() : nullptr;
}

/// It differs from the mesh's name where a grid has that too.
std::string label_of(const AmrInfo& mesh, const StepInfo& step) {
  if (std::ranges::count(step.grids, mesh.name, &GridInfo::name) == 0 &&
      (!mesh.name.empty() || step.grids.empty()))
    return mesh.name;
  return mesh.name.empty() ? "AMR" : mesh.name + " (AMR)";
}

const AmrInfo* amr_named(const StepInfo& step, const std::string& name) {
  for (const AmrInfo& mesh : step.amr) {
    if (label_of(mesh, step) == name || mesh.name == name) return &mesh;
  }
  return name.empty() && !step.amr.empty() ? step.amr.data() : nullptr;
}

/// VTK's AMR has one ratio for all axes, and ParaView draws only its faces on the bounding box.
bool suits_vtk(const AmrInfo& mesh) {
  const auto is_even = [&](const Index3& ratio) {
    return ratio[1] == ratio[0] && (mesh.geometry.dimensions == 2 || ratio[2] == ratio[0]);
  };
  return std::ranges::all_of(mesh.geometry.ratios, is_even) && is_solid(mesh);
}

bool has_positions(const MeshInfo& mesh) {
  return mesh.is_readable && (mesh.kind == kCurvilinearKind || mesh.kind == kUnstructuredKind);
}

/// Of a curvilinear or unstructured mesh. It differs from the name where that may mean another.
std::string label_of(const MeshInfo& mesh, const StepInfo& step) {
  const auto is_rival = [&](const MeshInfo& other) {
    return &other != &mesh && other.kind != kParticleKind &&
           (mesh.name.empty() || other.name == mesh.name);
  };
  if (std::ranges::none_of(step.meshes, is_rival)) return mesh.name;
  return mesh.name.empty() ? mesh.kind : concat(mesh.name, " (", mesh.kind, ')');
}

/// Null if the name is that of no curvilinear or unstructured mesh, or of a grid too.
const MeshInfo* positioned_named(const StepInfo& step, const std::string& name) {
  if (grid_named(step, name) != nullptr || amr_named(step, name) != nullptr) return nullptr;
  const auto found = std::ranges::find_if(step.meshes, [&](const MeshInfo& mesh) {
    return has_positions(mesh) &&
           (name.empty() || mesh.name == name || label_of(mesh, step) == name);
  });
  return found != step.meshes.end() ? &*found : nullptr;
}

bool has_several_blocks(const MeshInfo& mesh, const StepInfo& step) {
  return mesh.kind == kCurvilinearKind &&
         std::ranges::find(step.curvilinear, mesh.name, &CurvilinearInfo::name)->blocks.size() > 1;
}

bool suits_poly_data(const MeshInfo& mesh, const StepInfo& step) {
  if (mesh.kind != kUnstructuredKind) return false;
  return mesh.points == 0 ||
         std::ranges::find(step.unstructured, mesh.name, &UnstructuredInfo::name)->is_poly_data;
}

/// VTK cannot change the type of an output from step to step.
void check_same_type(const MeshChoice& choice, const StepInfo& step) {
  const MeshInfo* found = positioned_named(step, choice.grid);
  if (found == nullptr ? choice.kind.empty()
                       : found->kind == choice.kind &&
                             (choice.needs_partitions || !has_several_blocks(*found, step)) &&
                             (!choice.is_poly_data || suits_poly_data(*found, step)))
    return;
  reject("the mesh is of another kind in step ", step.step,
         " than in the first and last; extract that step to a dataset of its own");
}

ArrayKind kind_on(const AmrInfo& mesh, const FieldInfo& field) {
  return is_on_points(field, mesh.geometry.dimensions) ? ArrayKind::point : ArrayKind::cell;
}

void add_once(std::vector<std::string>& names, const std::string& name) {
  if (std::ranges::count(names, name) == 0) names.push_back(name);
}

ArrayKind kind_on_grid(const FieldInfo& field) {
  return field.centering == Centering::point ? ArrayKind::point : ArrayKind::cell;
}

}  // namespace

Contents contents_of(std::span<const Step> ends) {
  Contents contents;
  for (const Step& step : ends) {
    for (const GridInfo& grid : step.info().grids) {
      add_once(contents.grids, grid.name);
      for (const FieldInfo& field : grid.fields) {
        contents.arrays.emplace_back(kind_on_grid(field), field.name);
      }
    }
  }
  for (const Step& step : ends) {
    for (const AmrInfo& mesh : step.info().amr) {
      add_once(contents.grids, label_of(mesh, step.info()));
      contents.refinements = std::max(contents.refinements, mesh.geometry.refinements());
      for (const FieldInfo& field : mesh.fields)
        contents.arrays.emplace_back(kind_on(mesh, field), field.name);
    }
  }
  for (const Step& step : ends) {
    for (const MeshInfo& mesh : step.info().meshes) {
      if (!has_positions(mesh)) continue;
      add_once(contents.grids, label_of(mesh, step.info()));
      for (const FieldInfo& field : std::span(mesh.fields).subspan(1))
        contents.arrays.emplace_back(kind_on_grid(field), field.name);
    }
  }
  for (const Step& step : ends) {
    for (const ParticleSetInfo& set : step.info().particles) {
      if (!contents.grids.empty()) add_once(contents.particle_sets, "");
      add_once(contents.particle_sets, set.name);
      for (const FieldInfo& field : set.fields) {
        if (field.name != kPosition) contents.arrays.emplace_back(ArrayKind::particle, field.name);
      }
    }
  }
  return contents;
}

MeshChoice MeshChoice::of(std::span<const Step> ends, std::string grid, std::string particles) {
  MeshChoice choice{std::move(grid), std::move(particles)};
  choice.rectilinear = std::ranges::any_of(ends, [&](const Step& step) {
    const GridInfo* found = grid_named(step.info(), choice.grid);
    return found != nullptr && found->geometry.rectilinear();
  });
  for (const Step& step : ends) {
    if (grid_named(step.info(), choice.grid) != nullptr) {
      choice.needs_partitions = true;
    } else if (const AmrInfo* found = amr_named(step.info(), choice.grid)) {
      choice.is_amr = choice.particles.empty();
      choice.needs_partitions = choice.needs_partitions || !suits_vtk(*found);
    } else if (const MeshInfo* mesh = positioned_named(step.info(), choice.grid);
               mesh != nullptr && choice.particles.empty()) {
      choice.is_poly_data = suits_poly_data(*mesh, step.info()) &&
                            (choice.kind.empty() ? mesh->points > 0 : choice.is_poly_data);
      choice.kind = mesh->kind;
      choice.needs_partitions = choice.needs_partitions || has_several_blocks(*mesh, step.info());
    }
  }
  const Contents contents = contents_of(ends);
  if (choice.particles.empty() && contents.grids.empty() && !contents.particle_sets.empty()) {
    choice.particles = contents.particle_sets[0];
  }
  return choice;
}

bool MeshChoice::is_in(const StepInfo& step) const {
  if (particles.empty())
    return grid_named(step, grid) != nullptr || amr_named(step, grid) != nullptr ||
           positioned_named(step, grid) != nullptr;
  return std::ranges::count(step.particles, particles, &ParticleSetInfo::name) > 0;
}

void MeshChoice::check(const StepInfo& step, std::span<const Step> ends) const {
  if (is_in(step)) {
    if (!particles.empty()) return;
    check_same_type(*this, step);
    if (!kind.empty()) return;
    const GridInfo* found = grid_named(step, grid);
    if (found != nullptr ? is_amr && !needs_partitions : !is_amr) {
      reject("the mesh is ", found != nullptr ? "a grid" : "an AMR mesh", " in step ", step.step,
             ", and not in the first and last; extract that step to a dataset of its own");
    }
    if (found == nullptr || rectilinear || !found->geometry.rectilinear()) return;
    reject("the grid is rectilinear in step ", step.step,
           " and uniform in the first and last; extract that step to a dataset of its own");
  }
  // It may be yet to come, as particles are before they are injected.
  if (std::ranges::any_of(ends, [&](const Step& end) { return is_in(end.info()); })) return;
  if (particles.empty()) {
    reject(
        "step ", step.step, " has no grid ", quote(grid), "; its grids: ", list_names(step.grids),
        step.amr.empty() ? "" : "; its AMR meshes: " + list_names(step.amr),
        step.curvilinear.empty() ? "" : "; its curvilinear meshes: " + list_names(step.curvilinear),
        step.unstructured.empty() ? ""
                                  : "; its unstructured meshes: " + list_names(step.unstructured));
  }
  fail(ErrorKind::not_found, "step ", step.step, " has no particle set ", quote(particles),
       "; its sets: ", list_names(step.particles));
}

view::Content MeshChoice::content(const StepInfo& step, const ArrayVisitor& is_wanted,
                                  const view::Content& form) const {
  view::Content chosen = form;
  const auto set = std::ranges::find(step.particles, particles, &ParticleSetInfo::name);
  if (const AmrInfo* mesh =
          is_amr && grid_named(step, grid) == nullptr ? amr_named(step, grid) : nullptr) {
    chosen.kind = kAmrKind;
    chosen.mesh = mesh->name;
    for (const FieldInfo& field : mesh->fields) {
      if (is_wanted(kind_on(*mesh, field), field.name)) chosen.fields.push_back(field.name);
    }
  } else if (const GridInfo* found = particles.empty() ? grid_named(step, grid) : nullptr) {
    chosen.mesh = found->name;
    for (const FieldInfo& field : found->fields) {
      if (is_wanted(kind_on_grid(field), field.name)) chosen.fields.push_back(field.name);
    }
  } else if (const MeshInfo* other = particles.empty() ? positioned_named(step, grid) : nullptr) {
    chosen.kind = other->kind;
    chosen.mesh = other->name;
    for (const FieldInfo& field : std::span(other->fields).subspan(1)) {
      if (is_wanted(kind_on_grid(field), field.name)) chosen.fields.push_back(field.name);
    }
  } else if (set != step.particles.end()) {
    chosen.kind = kParticleKind;
    chosen.mesh = set->name;
    for (const FieldInfo& field : set->fields) {
      if (field.name != kPosition && is_wanted(ArrayKind::particle, field.name)) {
        chosen.fields.push_back(field.name);
      }
    }
  }
  return chosen;
}

std::shared_ptr<ViewSession> MeshChoice::largest(std::span<const Step> ends,
                                                 const ArrayVisitor& is_wanted,
                                                 const view::Content& form) const {
  std::shared_ptr<ViewSession> found;
  for (const Step& step : ends) {
    if (!is_in(step.info())) continue;
    auto session = std::make_shared<ViewSession>(step, content(step.info(), is_wanted, form));
    if (!found || session->mesh().points > found->mesh().points) found = session;
  }
  return found;
}

std::string needs_newer_plugin(const MeshInfo& mesh) {
  return concat("the mesh ", quote(mesh.name), " is of the kind ", quote(mesh.kind),
                ", which needs a newer plugin");
}

}  // namespace wavepatch::vtkio
