#include "convert/dataset/grid_selection.hpp"

#include <cmath>
#include <map>

#include "wavepatch/convert/summary.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/mask.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// Without their masks, hidden samples would pass for data.
void add_masks(const Step& step, std::vector<Field>& fields) {
  for (const Field& field : std::vector(fields)) {
    const FieldInfo* mask = find_mask(field.grid().fields, field.info().centering);
    const auto is_that_mask = [&](const Field& other) { return &other.info() == mask; };
    if (mask == nullptr || std::ranges::any_of(fields, is_that_mask)) continue;
    fields.push_back(step.field(mask->name, field.grid().name));
  }
}

std::vector<Field> selected_fields(const Step& step, const Request& request) {
  std::vector<Field> fields;
  for (const std::string& name : request.fields) {
    const auto is_named = [&](const Field& field) { return field.info().name == name; };
    if (std::any_of(fields.begin(), fields.end(), is_named)) continue;
    fields.push_back(step.field(name, request.grid.value_or("")));
  }
  add_masks(step, fields);
  if (!fields.empty()) return fields;
  for (const GridInfo& grid : step.info().grids) {
    if (request.grid.value_or(grid.name) != grid.name) continue;
    for (const FieldInfo& field : grid.fields) fields.push_back(step.field(field.name, grid.name));
  }
  // The reader has the message for a grid that is not there.
  if (fields.empty() && request.grid) fields.push_back(step.field({}, *request.grid));
  return fields;
}

}  // namespace

Box selected_box(const Field& field, const Request& request) {
  Box box = field.extent();
  if (request.box) {
    for (int axis = 0; axis < 3; ++axis) {
      box.lo[axis] = (*request.box)[axis][0].value_or(0);
      box.hi[axis] = (*request.box)[axis][1].value_or(box.hi[axis]);
    }
  } else if (request.bounds) {
    std::array<Interval, 3> bounds;
    for (int axis = 0; axis < 3; ++axis) {
      bounds[axis] = {(*request.bounds)[axis][0].value_or(-HUGE_VAL),
                      (*request.bounds)[axis][1].value_or(HUGE_VAL)};
    }
    box = box_within(field.grid().geometry, bounds, field.info().centering);
    if (box.empty()) {
      reject("no sample is within the bounds; the grid spans ",
             describe_bounds(field.grid().geometry));
    }
  }
  check_request(field.grid(), field.info(), box, request.level);
  if (box.at_level(request.level).empty()) {
    reject("the box ", box, " holds no sample of level ", request.level,
           box.empty() ? "; its ends are excluded"
                       : concat(", whose indices are multiples of ", 1 << request.level));
  }
  return box;
}

LevelMesh selected_mesh(const std::vector<Field>& fields, const Request& request, int level) {
  // The box counts points, unless only cell fields are wanted.
  const Field& ruler = *std::min_element(
      fields.begin(), fields.end(),
      [](const Field& a, const Field& b) { return a.info().centering < b.info().centering; });
  return LevelMesh::within(ruler.grid().geometry, selected_box(ruler, request),
                           ruler.info().centering, level);
}

void require_convertible(const StepInfo& step) {
  for (const MeshInfo& mesh : step.meshes) {
    mesh.require_readable();
    if (mesh.kind == kGridKind || mesh.kind == kParticleKind) continue;
    fail(ErrorKind::unsupported, "the mesh ", quote(mesh.name), " is of the kind ",
         quote(mesh.kind), ", which cannot be converted");
  }
}

std::vector<GridSelection> select_grids(const Step& step, const Request& request) {
  if (!request.grid && request.fields.empty()) require_convertible(step.info());
  std::map<const GridInfo*, std::vector<Field>> by_grid;
  for (const Field& field : selected_fields(step, request)) by_grid[&field.grid()].push_back(field);

  std::vector<GridSelection> grids;
  for (const auto& [grid, fields] : by_grid) {
    const LevelMesh mesh = selected_mesh(fields, request, request.level);
    if (mesh.points.empty()) reject("the box holds no point of level ", request.level);
    grids.push_back({mesh, fields});
  }
  return grids;
}

}  // namespace wavepatch::convert
