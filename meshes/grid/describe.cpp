#include <algorithm>

#include "core/format/json.hpp"
#include "meshes/grid/kind.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/rotation.hpp"

namespace wavepatch::detail {

void GridKind::describe(const MeshRecord& mesh, Part& own, MeshInfo& info, StepInfo& step) {
  expect(mesh.arrays.size() == 1 && mesh.tables.empty() && mesh.shared.size() <= 1,
         "a grid is one patch array");
  GridInfo& grid = own.arrays[mesh.arrays[0]].grid;
  Geometry& geometry = grid.geometry;
  const Json& json = *mesh.description;
  geometry.dimensions = static_cast<int>(get_integer(json.at("dimensions"), 2, 3));
  json.at("origin").get_to(geometry.origin);
  json.at("spacing").get_to(geometry.spacing);
  if (json.contains("direction")) json.at("direction").get_to(geometry.direction);
  const Json& holder = mesh.shared.empty() ? json : *mesh.shared[0].part->description;
  holder.at("coordinates").get_to(geometry.coordinates);
  check_grid(grid);

  info.points = geometry.extent(Centering::point).volume();
  info.bounds = bounds_of(geometry);
  step.grids.push_back(grid);
}

}  // namespace wavepatch::detail
