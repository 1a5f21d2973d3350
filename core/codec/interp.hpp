#pragma once

#include "core/codec/component.hpp"

// An interpolating wavelet in closed loop: each sample is predicted from decoded coarser ones, and
// the residual is quantised, so errors cannot add up from level to level.
namespace wavepatch::detail {

/// Appends to `streams`. Returns how many different values had to be stored as exceptions.
std::int64_t encode_interp(const LossyInput& input, LevelStreams& streams, Scratch& scratch);

void decode_interp(const LevelInput& input, ByteReader& in, DecodedComponent& out,
                   Scratch& scratch);

}  // namespace wavepatch::detail
