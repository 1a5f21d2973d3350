#include "convert/netcdf/output_selection.hpp"

#include <map>

#include "convert/dataset/mesh_selection.hpp"
#include "convert/netcdf/cf.hpp"

namespace wavepatch::convert::netcdf {
namespace {

using namespace detail;

std::span<const FieldInfo> fields_without_position(const MeshInfo& mesh) {
  return std::span(mesh.fields).subspan(mesh.kind == kCurvilinearKind ? 1 : 0);
}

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

/// The request with the names of all that it needs in place of its grid. Nothing if it names what
/// the step lacks.
std::optional<Request> with_coordinates(const StepInfo& step, Request request) {
  std::map<std::string, const FieldInfo*> all;
  std::vector<std::string> on_grid;
  for (const VariableInfo& variable : step.variables) all[variable.name] = &variable;
  for (const MeshInfo& mesh : step.meshes) {
    if (mesh.kind != kGridKind && mesh.kind != kCurvilinearKind) return std::nullopt;
    for (const FieldInfo& field : fields_without_position(mesh)) {
      if (!all.emplace(field.name, &field).second) return std::nullopt;
      if (request.grid == mesh.name) on_grid.push_back(field.name);
    }
  }
  if (request.grid && on_grid.empty()) return std::nullopt;
  std::vector<std::string>& names = request.fields;
  if (names.empty()) names = on_grid;
  const auto exists = [&](const std::string& name) { return all.contains(name); };
  if (!std::ranges::all_of(names, exists)) return std::nullopt;
  for (std::size_t i = 0; i < names.size(); ++i) {
    for (const std::string& needed : referred_to(*all[names[i]], kNeededKeys, exists)) {
      if (std::ranges::count(names, needed) == 0) names.push_back(needed);
    }
  }
  request.grid.reset();
  return request;
}

/// One mesh at a time, since the z of a box does not concern those in 2D.
void add_labelled_meshes(const Request& request, OutputSelection& selection) {
  for (const MeshInfo& mesh : selection.step.info().meshes) {
    Request own = request;
    own.grid = mesh.name;
    own.fields.clear();
    bool is_flat = true;
    for (const FieldInfo& field : fields_without_position(mesh)) {
      if (request.fields.empty() || std::ranges::count(request.fields, field.name) > 0)
        own.fields.push_back(field.name);
      const std::vector<std::string>& names = field.labels.dimensions;
      is_flat &=
          names.size() == 2 || (names.size() == 3 && role_of(names[2], {}) == Role::component);
    }
    if (is_flat && own.box) (*own.box)[2] = {};
    if (is_flat && own.bounds) (*own.bounds)[2] = {};
    if (!own.fields.empty()) add_meshes(own, selection);
  }
}

}  // namespace

OutputSelection::OutputSelection(Step of_step, const Request& request)
    : step(std::move(of_step)), is_labelled(is_labelled_step(step.info())) {
  const std::optional<Request> widened =
      is_labelled ? with_coordinates(step.info(), request) : std::nullopt;
  if (widened) {
    add_labelled_meshes(*widened, *this);
  } else {
    add_meshes(request, *this);
  }
  variables = select_variables(step, widened.value_or(request), grids);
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
