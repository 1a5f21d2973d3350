#include "writer/adapt/lattice.hpp"

#include <cmath>
#include <limits>

#include "wavepatch/adapt/boxes.hpp"

namespace wavepatch::adapt {
namespace {

/// Of a cell. Files often have origins and spacings with six or seven digits.
constexpr double kSlack = 1e-3;

/// Of a cell, however coarse the numbers are. Beyond it a piece is staggered, not rounded.
constexpr double kMostSlack = 0.2;
/// In widths of the cells beside it, the widest step between pieces that share no points.
constexpr double kWidestStep = 1.5;

using Shapes = std::span<const PieceShape>;

bool are_alike(const PieceShape& a, const PieceShape& b) {
  return a.geometry.rectilinear() == b.geometry.rectilinear() &&
         a.geometry.direction == b.geometry.direction && a.is_curvilinear == b.is_curvilinear;
}

/// How far off a number can be.
double rounding_of(double value, bool is_single) {
  return is_single ? std::numeric_limits<float>::epsilon() * std::abs(value) : 0;
}

/// In cells, given the `rounding` of positions.
double slack_for(double rounding, double cell) {
  return rounding > 0 ? std::min(kSlack + rounding / std::abs(cell), kMostSlack) : kSlack;
}

/// Stated indices count if the origins bear them out, to half a cell, or are all the same.
bool indices_hold(Shapes shapes, const std::vector<std::size_t>& chosen) {
  const PieceShape& first = shapes[chosen[0]];
  bool same_origin = true;
  bool borne_out = true;
  for (const std::size_t index : chosen) {
    const PieceShape& shape = shapes[index];
    if (!shape.first_index || !first.first_index) return false;
    same_origin = same_origin && shape.geometry.origin == first.geometry.origin;
    for (int axis = 0; axis < 3; ++axis) {
      const double expected =
          first.geometry.coordinate(axis, (*shape.first_index)[axis] - (*first.first_index)[axis]);
      borne_out = borne_out && std::abs(shape.geometry.origin[axis] - expected) <=
                                   std::abs(first.geometry.spacing[axis]) / 2;
    }
  }
  return same_origin || borne_out;
}

bool place_uniformly(Shapes shapes, int axis, bool by_index, PlacedGrid& grid) {
  const PieceShape& first_shape = shapes[grid.pieces[0].index];
  const Geometry& first = first_shape.geometry;
  const double spacing = first.spacing[axis];
  std::int64_t lowest = std::numeric_limits<std::int64_t>::max();
  for (PlacedPiece& piece : grid.pieces) {
    const PieceShape& shape = shapes[piece.index];
    const Geometry& own = shape.geometry;
    const double distance = own.origin[axis] - first.origin[axis];
    const double steps = by_index ? static_cast<double>(shape.first_index.value_or(Index3{})[axis])
                         : distance == 0 ? 0
                                         : distance / spacing;
    const double drift = (own.spacing[axis] - spacing) * static_cast<double>(own.points[axis] - 1);
    const double rounding =
        rounding_of(own.origin[axis], shape.has_single_positions[axis]) +
        rounding_of(first.origin[axis], first_shape.has_single_positions[axis]) +
        rounding_of(spacing, first_shape.has_single_spacing[axis]) * std::abs(steps);
    const bool fits = std::abs(steps) < 0x1p31 &&
                      std::abs(steps - std::round(steps)) <= slack_for(rounding, spacing) &&
                      std::abs(drift) <= kSlack * std::abs(spacing);
    if (!fits && grid.pieces.size() > 1) return false;
    piece.first_point[axis] = fits ? std::llround(steps) : 0;
    if (piece.first_point[axis] + shape.points.lo[axis] < lowest) {
      lowest = piece.first_point[axis] + shape.points.lo[axis];
      grid.geometry.origin[axis] = own.coordinate(axis, shape.points.lo[axis]);
    }
  }
  for (PlacedPiece& piece : grid.pieces) piece.first_point[axis] -= lowest;
  grid.geometry.spacing[axis] = spacing;
  return true;
}

std::span<const double> owned_coordinates(const PieceShape& shape, int axis) {
  return std::span(shape.geometry.coordinates[axis])
      .subspan(shape.points.lo[axis], shape.points.size()[axis]);
}

bool place_by_coordinates(Shapes shapes, int axis, PlacedGrid& grid) {
  std::vector<double>& all = grid.geometry.coordinates[axis];
  double sign = 1;
  double shortest = HUGE_VAL;
  double rounding = 0;
  for (const PlacedPiece& piece : grid.pieces) {
    const std::span own = owned_coordinates(shapes[piece.index], axis);
    all.insert(all.end(), own.begin(), own.end());
    if (own.back() < own.front()) sign = -1;
    const bool is_single = shapes[piece.index].has_single_positions[axis];
    rounding = std::max({rounding, 2 * rounding_of(own.front(), is_single),
                         2 * rounding_of(own.back(), is_single)});
    for (std::size_t i = 1; i < own.size(); ++i) {
      shortest = std::min(shortest, std::abs(own[i] - own[i - 1]));
    }
  }
  const double slack = std::isfinite(shortest) ? slack_for(rounding, shortest) * shortest : 0;
  const auto same = [=](double a, double b) { return std::abs(a - b) <= slack; };
  std::sort(all.begin(), all.end(), [=](double a, double b) { return sign * a < sign * b; });
  all.erase(std::unique(all.begin(), all.end(), same), all.end());
  for (PlacedPiece& piece : grid.pieces) {
    const std::span own = owned_coordinates(shapes[piece.index], axis);
    const auto start = std::partition_point(
        all.begin(), all.end(), [&](double value) { return sign * (own[0] - value) > slack; });
    if (all.end() - start < std::ssize(own) || !std::equal(own.begin(), own.end(), start, same)) {
      return false;
    }
    piece.first_point[axis] = (start - all.begin()) - shapes[piece.index].points.lo[axis];
  }
  return true;
}

/// Where a rectilinear piece starts or ends along an axis.
struct End {
  double coordinate = 0;
  /// Of the ghost cell beyond it, or else of the cell before it; 0 if there is neither.
  double cell = 0;
};

/// The lower end first.
std::array<End, 2> ends_of(const PieceShape& shape, int axis) {
  const std::vector<double>& all = shape.geometry.coordinates[axis];
  const auto end_at = [&](std::int64_t point, int outward) {
    const auto exists = [&](std::int64_t other) { return other >= 0 && other < std::ssize(all); };
    const std::int64_t other = exists(point + outward) ? point + outward : point - outward;
    return End{all[point], exists(other) ? std::abs(all[other] - all[point]) : 0};
  };
  std::array ends{end_at(shape.points.lo[axis], -1), end_at(shape.points.hi[axis] - 1, 1)};
  if (ends[1].coordinate < ends[0].coordinate) std::swap(ends[0], ends[1]);
  return ends;
}

Groups split_along(Shapes shapes, std::vector<std::size_t> chosen, int axis) {
  std::stable_sort(chosen.begin(), chosen.end(), [&](std::size_t a, std::size_t b) {
    return ends_of(shapes[a], axis)[0].coordinate < ends_of(shapes[b], axis)[0].coordinate;
  });
  Groups groups(1);
  End reached = ends_of(shapes[chosen[0]], axis)[1];
  for (const std::size_t index : chosen) {
    const auto [start, end] = ends_of(shapes[index], axis);
    const double cell = std::max(start.cell, reached.cell);
    // No piece would have values for the cells between two that do not touch.
    const bool must_touch = has_centering(shapes[index].arrays, Centering::cell);
    const double widest = (must_touch ? kMostSlack : kWidestStep) * cell;
    if (cell > 0 && start.coordinate - reached.coordinate > widest) groups.emplace_back();
    groups.back().push_back(index);
    if (end.coordinate > reached.coordinate) reached = end;
  }
  for (std::vector<std::size_t>& group : groups) std::sort(group.begin(), group.end());
  return groups;
}

/// The index in `grid` of the first point of a piece that was not placed with it.
std::optional<std::int64_t> offset_along(Shapes shapes, const PlacedGrid& grid,
                                         const PieceShape& shape, int axis) {
  if (shape.geometry.rectilinear()) {
    const std::vector<double>& all = grid.geometry.coordinates[axis];
    const std::vector<double>& own = shape.geometry.coordinates[axis];
    const double slack = own.size() > 1 ? kSlack * std::abs(own[1] - own[0]) : 0;
    const auto same = [=](double a, double b) { return std::abs(a - b) <= slack; };
    const auto common = std::find_first_of(all.begin(), all.end(), own.begin(), own.end(), same);
    if (common == all.end()) return std::nullopt;
    const auto mine = std::find_first_of(own.begin(), own.end(), common, common + 1, same);
    return (common - all.begin()) - (mine - own.begin());
  }
  const PlacedPiece& anchor = grid.pieces[0];
  const std::optional<Index3>& anchor_index = shapes[anchor.index].first_index;
  if (shape.first_index && anchor_index && *shape.first_index != *anchor_index) {
    return anchor.first_point[axis] + (*shape.first_index)[axis] - (*anchor_index)[axis];
  }
  const double distance = shape.geometry.origin[axis] - grid.geometry.origin[axis];
  const double steps = distance == 0 ? 0 : distance / grid.geometry.spacing[axis];
  if (std::abs(steps) < 0x1p31 && std::abs(steps - std::round(steps)) <= kMostSlack) {
    return std::llround(steps);
  }
  return std::nullopt;
}

}  // namespace

std::optional<PlacedGrid> place_on_one_grid(Shapes shapes, const std::vector<std::size_t>& chosen) {
  const bool rectilinear = shapes[chosen[0]].geometry.rectilinear();
  PlacedGrid grid;
  grid.geometry.direction = shapes[chosen[0]].geometry.direction;
  for (const std::size_t index : chosen) {
    if (!are_alike(shapes[index], shapes[chosen[0]])) return std::nullopt;
    grid.pieces.emplace_back().index = index;
  }
  const bool by_index = !rectilinear && indices_hold(shapes, chosen);
  for (int axis = 0; axis < 3; ++axis) {
    const bool placed = rectilinear ? place_by_coordinates(shapes, axis, grid)
                                    : place_uniformly(shapes, axis, by_index, grid);
    if (!placed) return std::nullopt;
  }
  Index3& size = grid.geometry.points;
  for (PlacedPiece& piece : grid.pieces) {
    piece.points = moved(shapes[piece.index].points, piece.first_point);
    for (int axis = 0; axis < 3; ++axis) size[axis] = std::max(size[axis], piece.points.hi[axis]);
  }
  grid.geometry.dimensions = size[2] == 1 ? 2 : 3;
  for (PlacedPiece& piece : grid.pieces) {
    const PieceShape& shape = shapes[piece.index];
    piece.cells =
        moved(shape.cells, piece.first_point).intersection(grid.geometry.extent(Centering::cell));
    // VTK gives cells to a piece that is one point thick, but they are not cells of the grid.
    for (int axis = 0; axis < 3; ++axis) {
      if (shape.geometry.points[axis] == 1 && size[axis] > 1) piece.cells = {};
    }
  }
  return grid;
}

Groups split_at_gaps(Shapes shapes, const std::vector<std::size_t>& chosen) {
  const auto is_rectilinear = [&](std::size_t i) { return shapes[i].geometry.rectilinear(); };
  if (!std::all_of(chosen.begin(), chosen.end(), is_rectilinear)) return {chosen};
  for (int axis = 0; axis < 3; ++axis) {
    const Groups along = split_along(shapes, chosen, axis);
    if (along.size() == 1) continue;
    Groups groups;
    for (const std::vector<std::size_t>& group : along) {
      for (auto& part : split_at_gaps(shapes, group)) groups.push_back(std::move(part));
    }
    return groups;
  }
  return {chosen};
}

void place_ghost_piece(Shapes shapes, std::size_t index, PlacedGrid& grid) {
  if (!are_alike(shapes[index], shapes[grid.pieces[0].index])) return;
  PlacedPiece piece{index, {}, {}, {}};
  for (int axis = 0; axis < 3; ++axis) {
    const std::optional<std::int64_t> offset = offset_along(shapes, grid, shapes[index], axis);
    if (!offset) return;
    piece.first_point[axis] = *offset;
  }
  grid.pieces.push_back(piece);
}

}  // namespace wavepatch::adapt
