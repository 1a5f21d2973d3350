#include "core/geometry/level_mesh.hpp"

#include <cmath>

#include "wavepatch/support/rotation.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::detail {
namespace {

/// The first index below `count` for which `is_before` is false.
template <class Predicate>
std::int64_t first_not(std::int64_t count, const Predicate& is_before) {
  std::int64_t low = 0;
  while (low < count) {
    const std::int64_t middle = low + (count - low) / 2;
    if (is_before(middle)) {
      low = middle + 1;
    } else {
      count = middle;
    }
  }
  return low;
}

}  // namespace

LevelMesh LevelMesh::within(const Geometry& grid, const Box& box, Centering centering, int level) {
  Box points = box.at_level(level);
  if (centering == Centering::cell && !points.empty()) {
    for (std::int64_t& end : points.hi) ++end;
  }
  return {level, points.intersection(grid.extent(Centering::point).at_level(level))};
}

Box LevelMesh::samples(const Geometry& grid, Centering centering) const {
  if (centering == Centering::point || points.empty()) return points;
  const Index3 count = grid.extent(Centering::cell).at_level(level).hi;
  Box cells;
  for (int axis = 0; axis < 3; ++axis) {
    cells.lo[axis] = std::min(points.lo[axis], count[axis] - 1);
    cells.hi[axis] = std::max(points.hi[axis] - 1, cells.lo[axis] + 1);
  }
  return cells;
}

Geometry LevelMesh::geometry(const Geometry& grid) const {
  Geometry mesh{.points = points.size(), .dimensions = grid.dimensions};
  for (int axis = 0; axis < 3; ++axis) {
    mesh.origin[axis] = grid.coordinate(axis, points.lo[axis] << level);
    mesh.spacing[axis] = std::ldexp(grid.spacing[axis], level);
    if (grid.coordinates[axis].empty()) continue;
    for (std::int64_t i = points.lo[axis]; i < points.hi[axis]; ++i) {
      mesh.coordinates[axis].push_back(grid.coordinates[axis][i << level]);
    }
  }
  mesh.direction = grid.direction;
  if (grid.is_rotated()) mesh.origin = grid.position(at_level_zero(points, level).lo);
  return mesh;
}

Box at_level_zero(const Box& samples, int level) {
  Box box;
  if (samples.empty()) return box;
  for (int axis = 0; axis < 3; ++axis) {
    box.lo[axis] = samples.lo[axis] << level;
    box.hi[axis] = ((samples.hi[axis] - 1) << level) + 1;
  }
  return box;
}

Box box_within(const Geometry& grid, const std::array<Interval, 3>& bounds, Centering centering) {
  if (grid.is_rotated())
    return box_within(unrotated(grid), Rotation(grid).around_in_grid(bounds), centering);
  Box box = grid.extent(centering);
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t last = grid.points[axis] - 1;
    const double span = grid.coordinate(axis, last) - grid.coordinate(axis, 0);
    const auto place = [&](std::int64_t i) {
      const std::int64_t next = centering == Centering::cell ? std::min(i + 1, last) : i;
      return std::copysign(0.5, span) * (grid.coordinate(axis, i) + grid.coordinate(axis, next));
    };
    // A bound typed as 0.3 means the point at 3 * 0.1, which is a little more.
    const double slack =
        1e-6 * std::abs(span) / static_cast<double>(std::max<std::int64_t>(last, 1));
    const double from = (span < 0 ? -bounds[axis].max : bounds[axis].min) - slack;
    const double to = (span < 0 ? -bounds[axis].min : bounds[axis].max) + slack;
    const std::int64_t count = box.hi[axis];
    box.lo[axis] = first_not(count, [&](std::int64_t i) { return place(i) < from; });
    box.hi[axis] = first_not(count, [&](std::int64_t i) { return place(i) <= to; });
  }
  return box;
}

}  // namespace wavepatch::detail
