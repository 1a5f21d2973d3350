#pragma once

#include "meshes/unstructured/neighbour_codec.hpp"

// The Lorenzo predictor (Ibarria et al., Computer Graphics Forum 22, 2003) without a lattice. Taken
// with alternating signs, smooth values add up to nearly 0 over the corners of a hexahedron or a
// quad, and over the cells around a point. That predicts the last of them from the others.
namespace wavepatch::detail {

/// Whether most of them are hexahedra or quads.
bool have_alternating_corners(const ChunkCells& cells);

/// Both take the values less `lowest`, up to kLargestPredicted.
void put_by_corners(Bytes& out, std::span<const std::int64_t> values, std::int64_t lowest,
                    const Neighbourhood::Groups& groups, Buffer& scratch);
void get_by_corners(ByteReader& in, std::span<std::int64_t> values, std::int64_t lowest,
                    const Neighbourhood::Groups& groups, Buffer& scratch);

}  // namespace wavepatch::detail
