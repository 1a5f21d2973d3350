#pragma once

#include "core/codec/component.hpp"

// The usual lossy method. Samples become points of a fine lattice, so that all else is arithmetic
// on short integers. Each is predicted from decoded coarser ones along one axis, and from what that
// prediction missed beside it. The residual is quantised, so errors cannot add up.
namespace wavepatch::detail {

/// Appends to `streams`, and returns how many different values had to be stored as exceptions.
/// Does nothing if the patch is very thin along x, or no lattice suits its tolerance.
std::optional<std::int64_t> encode_bands(const LossyInput& input, LevelStreams& streams,
                                         Scratch& scratch);

void decode_bands(const LevelInput& input, ByteReader& in, DecodedComponent& out, Scratch& scratch);

}  // namespace wavepatch::detail
