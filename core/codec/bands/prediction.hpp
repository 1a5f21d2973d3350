#pragma once

#include "core/codec/bands/level.hpp"
#include "core/codec/bands/weights.hpp"

// `residuals` lies in a Buffer, and has one for each sample of the part.
namespace wavepatch::detail::bands {

/// Replaces the part's original points by what they decode to. Points beyond the lattice's bottom
/// and top decode to those.
void encode_part(const Level& level, const Part& part, const Weights& weights,
                 std::int32_t* residuals);

void decode_part(const Level& level, const Part& part, const Weights& weights,
                 const std::int32_t* residuals);

}  // namespace wavepatch::detail::bands
