#pragma once

#include "core/codec/component.hpp"

// The CDF 5/3 wavelet with zfp on each band. The inverse transform adds up the bands' errors, so
// the encoder decodes its own output and stores corrections with level 0.
namespace wavepatch::detail {

/// False where zfp would overflow, or has too few bits to come near the tolerance.
bool suits_wavelet(const LossyInput& input);

/// Appends to `streams`. Returns how many different values had to be stored as exceptions.
std::int64_t encode_wavelet(const LossyInput& input, LevelStreams& streams, Scratch& scratch);

void decode_wavelet(const LevelInput& input, ByteReader& in, DecodedComponent& out,
                    Scratch& scratch);

/// Makes a level above the base level by filtering the next finer one.
void coarsen_wavelet(const PatchShape& shape, int level, const DecodedComponent& finer,
                     DecodedComponent& out, Scratch& scratch);

}  // namespace wavepatch::detail
