#include "writer/adapt/lattice.hpp"

#include <cmath>

namespace wavepatch::adapt {
namespace {

/// Of a cell. Files often have origins and spacings with six or seven digits.
constexpr double kSlack = 1e-3;

using Shapes = std::span<const PieceShape>;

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
  const Geometry& first = shapes[grid.pieces[0].index].geometry;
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
    const bool fits = std::abs(steps) < 0x1p31 && std::abs(steps - std::round(steps)) <= kSlack &&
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
  for (const PlacedPiece& piece : grid.pieces) {
    const std::span own = owned_coordinates(shapes[piece.index], axis);
    all.insert(all.end(), own.begin(), own.end());
    if (own.back() < own.front()) sign = -1;
    for (std::size_t i = 1; i < own.size(); ++i) {
      shortest = std::min(shortest, std::abs(own[i] - own[i - 1]));
    }
  }
  const double slack = std::isfinite(shortest) ? kSlack * shortest : 0;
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

Box moved(Box box, const Index3& shift) {
  for (int axis = 0; axis < 3; ++axis) {
    box.lo[axis] += shift[axis];
    box.hi[axis] += shift[axis];
  }
  return box;
}

}  // namespace

std::optional<PlacedGrid> place_on_one_grid(Shapes shapes, const std::vector<std::size_t>& chosen) {
  const bool rectilinear = shapes[chosen[0]].geometry.rectilinear();
  PlacedGrid grid;
  for (const std::size_t index : chosen) {
    if (shapes[index].geometry.rectilinear() != rectilinear) return std::nullopt;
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

}  // namespace wavepatch::adapt
