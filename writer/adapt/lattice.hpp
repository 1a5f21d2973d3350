#pragma once

#include <optional>
#include <span>
#include <vector>

#include "writer/adapt/piece_shape.hpp"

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

}  // namespace wavepatch::adapt
