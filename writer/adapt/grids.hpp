#pragma once

#include "writer/adapt/lattice.hpp"

// Which pieces make which grids. There is no MPI in this, and every rank gets one answer.
namespace wavepatch::adapt {

/// The partitions of a block are one grid if their points line up. Blocks with the same arrays
/// join if they fill a box without overlapping. Where several grids remain, they get names.
std::vector<PlacedGrid> assemble_grids(std::span<const PieceShape> shapes);

}  // namespace wavepatch::adapt
