#pragma once

#include "core/codec/component.hpp"

// The two methods that keep every bit. `exact` predicts samples as integers and packs the byte
// planes of the residuals with zstd; `plain` stores the samples of the same hierarchy as they are.
namespace wavepatch::detail {

/// `samples` lies in a Buffer.
void encode_exact(Method method, const PatchShape& shape, const std::byte* samples,
                  LevelStreams& streams, Scratch& scratch);

void decode_exact(const LevelInput& input, ByteReader& in, DecodedComponent& out, Scratch& scratch);

}  // namespace wavepatch::detail
