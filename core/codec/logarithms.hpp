#pragma once

#include "core/codec/component.hpp"

// The method for a pointwise bound. A lossy method stores the logarithms of the magnitudes, whose
// absolute error is the samples' relative one. The signs are stored beside them.
namespace wavepatch::detail {

/// Appends to `streams`, and returns how many different values had to be stored as exceptions.
/// Does nothing if the samples have only one magnitude, or the bound is too fine for logarithms.
std::optional<std::int64_t> encode_logarithms(const LossyInput& input, double pointwise,
                                              LevelStreams& streams, Scratch& scratch);

void decode_logarithms(const LevelInput& input, ByteReader& in, DecodedComponent& out,
                       Scratch& scratch);

}  // namespace wavepatch::detail
