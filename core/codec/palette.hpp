#pragma once

#include "core/codec/component.hpp"

// The lossless method for samples with few different values, as in symmetric initial conditions or
// in data that was once packed into integers. The values are listed in rising order, and each
// sample is an index into that list. The indices are as smooth as the samples, and far shorter.
namespace wavepatch::detail {

/// Nothing if the samples are short already, or have too many different values.
std::optional<LevelStreams> encode_palette(const PatchShape& shape, const std::byte* samples,
                                           Scratch& scratch);

void decode_palette(const LevelInput& input, ByteReader& in, DecodedComponent& out,
                    Scratch& scratch);

}  // namespace wavepatch::detail
