#include "meshes/grid/read/place_plan.hpp"

#include <bit>
#include <cmath>

#include "meshes/grid/read/block_plan.hpp"
#include "reader/view/visibility.hpp"

namespace wavepatch::detail {
namespace {

/// Filters accept a point a little outside a cell, and keep positions in single precision.
constexpr double kMarginInCells = 0.125;
constexpr double kRelativeMargin = 2e-7;

bool passes_through(const view::Probe& probe, const view::Hull& bounds) {
  Interval along{0, 1};
  for (int axis = 0; axis < 3; ++axis) {
    const double length = probe.to[axis] - probe.from[axis];
    const double below = bounds[axis].min - probe.radius - probe.from[axis];
    const double above = bounds[axis].max + probe.radius - probe.from[axis];
    if (length == 0) {
      if (below > 0 || above < 0) return false;
      continue;
    }
    along.min = std::max(along.min, std::min(below / length, above / length));
    along.max = std::min(along.max, std::max(below / length, above / length));
  }
  return !along.empty();
}

/// True if they are neighbours along `axis`, and together a box.
bool fit_together(const Box& lower, const Box& upper, int axis) {
  Box moved = upper;
  moved.lo[axis] = lower.lo[axis];
  moved.hi[axis] = upper.lo[axis];
  return moved == lower;
}

/// Its boxes are of cells. An axis with one point counts as having one.
class CellFinder {
 public:
  CellFinder(const GridInfo& grid, int level, const Box& points)
      : grid_(grid), level_(level), points_(points) {}

  [[nodiscard]] Box points_of(Box cells) const {
    for (std::int64_t& end : cells.hi) ++end;
    return cells.intersection(points_);
  }

  [[nodiscard]] std::vector<Box> find(Box cells, view::Places places) const {
    const view::Hull bounds = hull_around(cells);
    std::erase_if(places.planes, [&](const auto& plane) { return !crosses(plane, bounds); });
    std::erase_if(places.probes, [&](const auto& probe) { return !passes_through(probe, bounds); });
    if (places.planes.empty() && places.probes.empty()) return {};
    for (int axis = 0; axis < 3; ++axis) shrink(cells, axis, places);

    Index3 edge{};
    Index3 borders{};
    for (int axis = 0; axis < 3; ++axis) {
      edge[axis] = std::max<std::int64_t>(grid_.patch[axis] >> level_, 1);
      borders[axis] = (cells.hi[axis] - 1) / edge[axis] - cells.lo[axis] / edge[axis];
    }
    const int axis = static_cast<int>(std::ranges::max_element(borders) - borders.begin());
    if (borders[axis] == 0) return {cells};
    Box lower = cells;
    Box upper = cells;
    lower.hi[axis] = upper.lo[axis] =
        (cells.lo[axis] / edge[axis] + (borders[axis] + 1) / 2) * edge[axis];
    std::vector<Box> found = find(lower, places);
    const std::vector<Box> above = find(upper, places);
    if (found.size() == 1 && above.size() == 1 && fit_together(found[0], above[0], axis)) {
      return {hull(found[0], above[0])};
    }
    found.insert(found.end(), above.begin(), above.end());
    return found;
  }

  void visit_rows(Box cells, const view::Places& places,
                  const std::function<void(const Box&)>& visit) const {
    if (!touches(cells, places)) return;
    const int axis = cells.size()[2] > 1 ? 2 : 1;
    if (cells.size()[axis] == 1) {
      shrink(cells, 0, places);
      return visit(cells);
    }
    Box upper = cells;
    cells.hi[axis] = upper.lo[axis] = cells.lo[axis] + cells.size()[axis] / 2;
    visit_rows(cells, places, visit);
    visit_rows(upper, places, visit);
  }

 private:
  [[nodiscard]] view::Hull hull_around(const Box& cells) const {
    const Box points = points_of(cells);
    view::Hull bounds;
    for (int axis = 0; axis < 3; ++axis) {
      const auto place = [&](std::int64_t i) {
        return grid_.geometry.coordinate(axis, i << level_);
      };
      const std::int64_t first = points.lo[axis];
      const std::int64_t last = points.hi[axis] - 1;
      if (first == last) {
        // Filters differ in how far from a flat grid they still find it.
        bounds[axis] = thickened(place(first));
        continue;
      }
      for (const auto& [end, inner] : {std::pair(first, first + 1), std::pair(last, last - 1)}) {
        const double margin = kMarginInCells * std::abs(place(end) - place(inner)) +
                              kRelativeMargin * std::abs(place(end));
        bounds[axis].include({place(end) - margin, place(end) + margin});
      }
    }
    return bounds;
  }

  [[nodiscard]] Interval thickened(double place) const {
    double cell = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const std::int64_t next = std::min<std::int64_t>(grid_.geometry.points[axis] - 1, 1);
      cell = std::max(cell, std::abs(grid_.geometry.coordinate(axis, next) -
                                     grid_.geometry.coordinate(axis, 0)));
    }
    const double margin =
        std::ldexp(kMarginInCells * cell, level_) + kRelativeMargin * std::abs(place);
    return {place - margin, place + margin};
  }

  [[nodiscard]] bool touches(const Box& cells, const view::Places& places) const {
    const view::Hull bounds = hull_around(cells);
    return std::ranges::any_of(places.planes, [&](const auto& p) { return crosses(p, bounds); }) ||
           std::ranges::any_of(places.probes,
                               [&](const auto& p) { return passes_through(p, bounds); });
  }

  /// Cuts off slabs that nothing touches, in halving steps.
  void shrink(Box& cells, int axis, const view::Places& places) const {
    for (const bool from_below : {true, false}) {
      for (auto step = static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(cells.size()[axis]));
           step > 0; step /= 2) {
        if (step >= cells.size()[axis]) continue;
        Box slab = cells;
        Box rest = cells;
        if (from_below) {
          slab.hi[axis] = rest.lo[axis] = cells.lo[axis] + step;
        } else {
          slab.lo[axis] = rest.hi[axis] = cells.hi[axis] - step;
        }
        if (!touches(slab, places)) cells = rest;
      }
    }
  }

  const GridInfo& grid_;
  int level_;
  Box points_;
};

}  // namespace

std::vector<Box> boxes_at(const GridInfo& grid, int level, const Box& points,
                          const view::Places& places) {
  const CellFinder finder(grid, level, points);
  std::vector<Box> boxes = finder.find(cells_among(points), places);
  for (Box& box : boxes) box = finder.points_of(box);
  return boxes;
}

void for_each_row_at(const GridInfo& grid, int level, const Box& points, const view::Places& places,
                     const std::function<void(const Box&)>& visit) {
  CellFinder(grid, level, points).visit_rows(cells_among(points), places, visit);
}

}  // namespace wavepatch::detail
