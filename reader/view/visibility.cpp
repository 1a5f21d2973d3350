#include "reader/view/visibility.hpp"

#include <cmath>

#include "meshes/grid/read/block_plan.hpp"

namespace wavepatch::detail {
namespace {

/// Those that the camera sees from outside; or all, if it is inside.
std::vector<view::Plane> visible_faces(const view::Camera& camera, const view::Hull& bounds) {
  std::vector<view::Plane> front;
  std::vector<view::Plane> all;
  for (int axis = 0; axis < 3; ++axis) {
    for (const double outward : {-1, 1}) {
      const double place = outward < 0 ? bounds[axis].min : bounds[axis].max;
      view::Plane& face = all.emplace_back(view::Plane{0, 0, 0, -place});
      face[axis] = 1;
      if ((camera.eye[axis] - place * camera.eye[3]) * outward > 0) front.push_back(face);
    }
  }
  return front.empty() ? all : front;
}

Interval values_of(const view::Plane& plane, const view::Hull& bounds) {
  Interval values{plane[3], plane[3]};
  for (int axis = 0; axis < 3; ++axis) {
    const double a = plane[axis] * bounds[axis].min;
    const double b = plane[axis] * bounds[axis].max;
    values = {values.min + std::min(a, b), values.max + std::max(a, b)};
  }
  return values;
}

}  // namespace

view::Hull hull_of(const Geometry& grid, const Box& points) {
  view::Hull bounds;
  for (int axis = 0; axis < 3; ++axis) {
    const double first = grid.coordinate(axis, points.lo[axis]);
    const double last = grid.coordinate(axis, points.hi[axis] - 1);
    bounds[axis] = {std::min(first, last), std::max(first, last)};
  }
  return bounds;
}

bool meets(const view::Hull& a, const view::Hull& b) {
  return std::ranges::equal(a, b, &Interval::meets);
}

bool crosses(const view::Plane& plane, const view::Hull& bounds) {
  const Interval values = values_of(plane, bounds);
  const double rounding = 1e-9 * (values.max - values.min);
  return values.min <= rounding && values.max >= -rounding;
}

bool is_at(const view::Places& places, const view::Hull& bounds) {
  double size = 0;
  for (const Interval& side : bounds) size = std::max(size, side.max - side.min);
  const auto touches = [&](const view::Probe& probe) {
    // VTK finds points that lie a little outside a cell.
    const double reach = probe.radius + 1e-3 * size;
    Interval inside{0, 1};
    for (int axis = 0; axis < 3; ++axis) {
      const double length = probe.to[axis] - probe.from[axis];
      const double low = bounds[axis].min - reach - probe.from[axis];
      const double high = bounds[axis].max + reach - probe.from[axis];
      if (length == 0 && (low > 0 || high < 0)) return false;
      if (length == 0) continue;
      inside = {std::max(inside.min, std::min(low / length, high / length)),
                std::min(inside.max, std::max(low / length, high / length))};
    }
    return !inside.empty();
  };
  return !bounds[0].empty() && (std::ranges::any_of(places.probes, touches) ||
                                std::ranges::any_of(places.planes, [&](const auto& plane) {
                                  return crosses(plane, bounds);
                                }));
}

bool cuts(const std::vector<view::Plane>& planes, const view::Hull& bounds) {
  return std::ranges::any_of(planes, [&](const view::Plane& plane) {
    int slopes = 0;
    for (int axis = 0; axis < 3; ++axis)
      slopes += plane[axis] != 0 && bounds[axis].min < bounds[axis].max ? 1 : 0;
    const Interval values = values_of(plane, bounds);
    // A slice's points have single precision.
    const double rounding = 1e-7 * (std::abs(plane[3]) + values.max - values.min);
    if (slopes <= 1) return values.min <= rounding && values.max >= -rounding;
    return values.min < -rounding && values.max > rounding;
  });
}

double cell_pixels(const view::Camera& camera, const view::Hull& bounds, const view::Vector& cell) {
  const std::array<double, 16>& matrix = camera.matrix;
  // The range of w + sign * row over the bounds.
  const auto range_of = [&](int row, double sign) {
    view::Plane plane{};
    for (int i = 0; i < 4; ++i) plane[i] = matrix[12 + i] + sign * matrix[4 * row + i];
    return values_of(plane, bounds);
  };
  const Interval distance = range_of(0, 0);
  if (!(distance.max > 0)) return 0;
  for (const int row : {0, 1}) {
    if (range_of(row, 1).max < 0 || range_of(row, -1).max < 0) return 0;
  }
  double longest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double unit = std::hypot(matrix[axis] * camera.width, matrix[4 + axis] * camera.height);
    longest = std::max(longest, cell[axis] * unit / 2);
  }
  return longest / std::max(distance.min, distance.max / 1000);
}

std::vector<view::Plane> planes_seen(const view::Drawing& drawing, const view::Hull& mesh) {
  std::vector<view::Plane> planes = drawing.planes;
  if (drawing.outer_faces)
    std::ranges::copy(visible_faces(drawing.camera, mesh), std::back_inserter(planes));
  return planes;
}

std::vector<double> cell_pixels(const GridInfo& grid, const view::Drawing& drawing) {
  const PatchGrid patches(grid, Centering::point);
  const std::vector<view::Plane> planes =
      planes_seen(drawing, hull_of(grid.geometry, patches.extent()));
  std::vector<double> pixels(patches.count());
  for (std::int64_t patch = 0; patch < patches.count(); ++patch) {
    const Box box = points_of_cells(patches, patch);
    const view::Hull bounds = hull_of(grid.geometry, box);
    const auto touches = [&](const view::Plane& plane) { return crosses(plane, bounds); };
    if (!planes.empty() && std::ranges::none_of(planes, touches)) continue;
    view::Vector cell{};
    for (int axis = 0; axis < 3; ++axis) {
      cell[axis] = (bounds[axis].max - bounds[axis].min) /
                   static_cast<double>(std::max<std::int64_t>(box.size()[axis] - 1, 1));
    }
    pixels[patch] = cell_pixels(drawing.camera, bounds, cell);
  }
  return pixels;
}

}  // namespace wavepatch::detail

bool wavepatch::view::is_cut_by(const Block& block, const std::vector<Plane>& planes) {
  return detail::cuts(planes,
                      detail::hull_of(block.geometry, block.geometry.extent(Centering::point)));
}
