#include "convert/netcdf/output_selection.hpp"

#include "convert/dataset/mesh_selection.hpp"
#include "convert/netcdf/cf.hpp"

namespace wavepatch::convert::netcdf {
namespace {

using namespace detail;

/// Then its geometry says nothing that the names of its dimensions do not.
bool has_implied_axes(const GridInfo& grid) {
  const Geometry& geometry = grid.geometry;
  if (grid.fields.empty() || geometry.rectilinear() || geometry.is_rotated()) return false;
  const std::vector<std::string>& names = grid.fields[0].labels.dimensions;
  if (std::ssize(names) < geometry.dimensions) return false;
  for (int axis = 0; axis < geometry.dimensions; ++axis) {
    const UniformAxis implied = implied_axis(names[geometry.dimensions - 1 - axis], {});
    if (geometry.origin[axis] != implied.origin || geometry.spacing[axis] != implied.spacing)
      return false;
  }
  return true;
}

bool is_labelled_step(const StepInfo& step) {
  bool has_coordinates = false;
  for (const MeshInfo& mesh : step.meshes) {
    if (mesh.kind == kAmrKind) return false;
    if (mesh.kind != kGridKind && mesh.kind != kCurvilinearKind) continue;
    for (const FieldInfo& field : fields_without_position(mesh)) {
      if (field.labels.dimensions.size() < 2) return false;
      has_coordinates |= field.labels.is_coordinate;
    }
    if (fields_without_position(mesh).empty()) return false;
  }
  for (const VariableInfo& variable : step.variables) {
    if (variable.labels.dimensions.size() != variable.shape.size()) return false;
    has_coordinates |= variable.labels.is_coordinate;
  }
  return has_coordinates ||
         (step.curvilinear.empty() && std::ranges::all_of(step.grids, has_implied_axes));
}

void add_meshes(const Request& request, OutputSelection& selection) {
  const MeshSelection meshes = select_meshes(selection.step, request);
  if (!meshes.unstructured.empty()) {
    reject("NetCDF cannot hold the unstructured mesh ",
           quote(meshes.unstructured[0].mesh.info().name), " of step ", selection.step.info().step,
           "; choose what it can hold with --grid or --field");
  }
  const auto add = [&](const GridSelection& grid, std::string name) {
    if (name.empty() || std::ranges::count(selection.names, name) > 0)
      name += concat(name.empty() ? "grid" : "", '_', selection.names.size());
    selection.grids.push_back(grid);
    selection.names.push_back(name);
  };
  if (meshes.rest) {
    for (const GridSelection& grid : select_grids(selection.step, *meshes.rest, true))
      add(grid, grid.info().name);
  }
  for (const BlockSelection& mesh : meshes.curvilinear) {
    for (const GridSelection& block : mesh.blocks) {
      const std::string& outer = mesh.mesh.info().name;
      const std::string& inner = block.info().name;
      add(block, concat(outer, outer.empty() || inner.empty() ? "" : "/", inner));
    }
  }
}

}  // namespace

OutputSelection::OutputSelection(Step of_step, const Request& request)
    : step(std::move(of_step)), is_labelled(is_labelled_step(step.info())) {
  const Request widened = with_coordinates(step.info(), request).value_or(request);
  add_meshes(widened, *this);
  variables = select_variables(step, widened, grids);
  if (grids.empty() && variables.empty()) {
    reject("step ", step.info().step,
           step.info().particles.empty() ? " has no fields"
                                         : " has only particles, which NetCDF cannot hold");
  }
}

std::vector<const FieldInfo*> OutputSelection::arrays() const {
  std::vector<const FieldInfo*> all;
  for (const GridSelection& grid : grids) {
    for (const GridField& field : std::span(grid.fields).subspan(grid.is_curvilinear ? 1 : 0))
      all.push_back(&field.info());
  }
  for (const VariableSelection& variable : variables) all.push_back(&variable.info());
  return all;
}

}  // namespace wavepatch::convert::netcdf
