#pragma once

#include "core/codec/component.hpp"

// Samples that a lossy method stores as they are: NaN, infinities, the fill value, and any that
// would miss the bound. They replace decoded samples and take no part in prediction.
namespace wavepatch::detail {

/// Stores the flagged samples of a level, as runs of equal values; `flags` may be null for none.
/// Returns the number of times that the value changed, which is what makes them costly.
std::int64_t put_exceptions(Bytes& out, const std::byte* samples, const std::uint8_t* flags,
                            std::int64_t count, std::size_t sample_bytes, Scratch& scratch);

/// Overwrites the exceptions in `decoded`'s samples. `work` survives unless this is level 0.
void apply_exceptions(ByteReader& in, const LevelInput& input, DecodedComponent& decoded,
                      Scratch& scratch);

}  // namespace wavepatch::detail
