#include "meshes/grid/read/measurement_plan.hpp"

#include "core/geometry/level_mesh.hpp"
#include "meshes/grid/read/place_plan.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::detail {
namespace {

/// Of all pieces, in the level's indices.
std::vector<Box> measured_boxes(const GridInfo& grid, const view::Measurement& measurement) {
  check_level(grid, measurement.level);
  const Box all = grid.geometry.extent(Centering::point);
  const Box region = measurement.region.value_or(all).intersection(all);
  const Box points = region.at_level(measurement.level);
  if (region.empty() || points.empty()) {
    reject("the region holds no point of level ", measurement.level, "; the grid has ", all.hi,
           " points");
  }
  if (!measurement.places) return {points};
  std::vector<Box> boxes = boxes_at(grid, measurement.level, points, *measurement.places);
  if (!boxes.empty()) return boxes;
  return {
      Box{points.lo, {points.lo[0] + 2, points.lo[1] + 2, points.lo[2] + 2}}.intersection(points)};
}

}  // namespace

MeasuredShapes shapes_for(const GridInfo& grid, const view::Measurement& measurement) {
  const std::vector<Box> boxes = measured_boxes(grid, measurement);
  const view::Piece& piece = measurement.piece;
  MeasuredShapes measured;
  if (boxes.size() > 1) {
    for (std::size_t i = piece.index; i < boxes.size(); i += piece.count) {
      measured.shapes.push_back({measurement.level, boxes[i]});
    }
  } else if (const Box mine = share_of_points(boxes[0], piece); !mine.empty()) {
    const int ghosts = measurement.places ? 0 : measurement.ghost_layers;
    measured.shapes.push_back(
        {measurement.level, mine.grown({ghosts, ghosts, ghosts}).intersection(boxes[0])});
    measured.owned = at_level_zero(mine, measurement.level);
  }
  return measured;
}

Box measured_extent(const GridInfo& grid, const view::Measurement& measurement) {
  Box around;
  for (const Box& box : measured_boxes(grid, measurement)) around = hull(around, box);
  return at_level_zero(around, measurement.level);
}

}  // namespace wavepatch::detail
