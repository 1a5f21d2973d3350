#pragma once

#include "wavepatch/adapt/input.hpp"

// What a grid piece's ghost flags say about its samples.
namespace wavepatch::adapt {

/// Sets the boxes of the piece's shape, and what it says about the flags inside them.
void find_own_samples(GridPiece& piece);

/// The union of the flags in `box`, which counts from the piece's first point.
std::uint8_t flags_in(const GridPiece& piece, Centering centering, const Box& box);

}  // namespace wavepatch::adapt
