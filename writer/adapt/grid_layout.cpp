#include "writer/adapt/grid_layout.hpp"

#include "writer/adapt/grids.hpp"

namespace wavepatch::adapt {
namespace {

using namespace detail;

/// Without cell arrays, only those between the piece's own points.
Box cells_in_use(const PlacedPiece& piece, const PieceShape& shape) {
  const auto on_cells = [](const ArrayShape& array) { return array.centering == Centering::cell; };
  if (std::any_of(shape.arrays.begin(), shape.arrays.end(), on_cells)) return piece.cells;
  Box between = piece.points;
  for (int axis = 0; axis < 3; ++axis) between.hi[axis] -= shape.geometry.points[axis] > 1 ? 1 : 0;
  return between.intersection(piece.cells);
}

/// This rank has the `count` pieces from `first` on.
AssembledGrid summarise(const PlacedGrid& grid, std::span<const PieceShape> shapes,
                        std::size_t first, std::size_t count) {
  AssembledGrid result{grid.name, grid.geometry};
  double cells = 0;
  for (const PlacedPiece& piece : grid.pieces) {
    const PieceShape& shape = shapes[piece.index];
    result.arrays.insert(shape.arrays.begin(), shape.arrays.end());
    for (int i = 0; i < 2; ++i) result.hides[i] = result.hides[i] || shape.hides[i];
    cells += static_cast<double>(cells_in_use(piece, shape).volume());
    if (piece.index < first || piece.index >= first + count) continue;
    result.own.push_back({piece.index - first,
                          piece.first_point,
                          {supplied_boxes(grid, piece, Centering::point),
                           supplied_boxes(grid, piece, Centering::cell)}});
  }
  for (const std::int64_t edge : grid.geometry.extent(Centering::cell).hi) {
    cells /= static_cast<double>(edge);
  }
  result.overlapping = cells > 1 + 1e-12;
  return result;
}

}  // namespace

void GridLayout::update(const Ranks& ranks, const std::vector<GridPiece>& pieces) {
  Bytes mine;
  ranks.all_do([&] {
    for (const GridPiece& piece : pieces) {
      put(mine, ranks.rank());
      put_shape(mine, piece.shape);
    }
  });
  std::uint64_t changed = own_shapes_ != mine ? 1 : 0;
  ranks.sum({&changed, 1});
  if (changed == 0) return;

  own_shapes_.reset();
  grids_.clear();
  const Bytes all = ranks.concatenate(mine, true);
  ranks.all_do([&] {
    std::vector<PieceShape> shapes;
    std::size_t first = 0;
    for (ByteReader in(all); !in.done();) {
      if (in.get<int>() < ranks.rank()) ++first;
      shapes.push_back(get_shape(in));
    }
    for (const PlacedGrid& grid : assemble_grids(shapes)) {
      grids_.push_back(summarise(grid, shapes, first, pieces.size()));
    }
  });
  own_shapes_ = std::move(mine);
}

}  // namespace wavepatch::adapt
