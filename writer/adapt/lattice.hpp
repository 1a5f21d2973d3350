#pragma once

#include <optional>
#include <span>
#include <vector>

#include "wavepatch/adapt/piece_shape.hpp"

namespace wavepatch::adapt {

/// A piece in the indices of its grid.
struct PlacedPiece {
  /// Among all pieces.
  std::size_t index = 0;
  Index3 first_point{};
  /// Without ghosts.
  Box points;
  Box cells;

  [[nodiscard]] const Box& samples(Centering centering) const {
    return centering == Centering::point ? points : cells;
  }
};

struct PlacedGrid {
  std::string name;
  Geometry geometry;
  std::vector<PlacedPiece> pieces;
};

/// The smallest grid that has the points of the chosen pieces, if there is one. It goes by places
/// in the world, since some programs count extents across pieces and others move the origin.
std::optional<PlacedGrid> place_on_one_grid(std::span<const PieceShape> shapes,
                                            const std::vector<std::size_t>& chosen);

/// Adds a piece that has nothing but ghosts, if it lines up with the grid. The grid does not grow.
void place_ghost_piece(std::span<const PieceShape> shapes, std::size_t index, PlacedGrid& grid);

using Groups = std::vector<std::vector<std::size_t>>;

/// The groups of the chosen pieces that lie together. Any coordinates make a rectilinear grid, so
/// such pieces would pass as neighbours however far apart they are. Uniform ones are one group.
Groups split_at_gaps(std::span<const PieceShape> shapes, const std::vector<std::size_t>& chosen);

}  // namespace wavepatch::adapt
