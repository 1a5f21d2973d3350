#pragma once

#include "core/codec/bands/level.hpp"
#include "core/codec/bands/weights.hpp"

namespace wavepatch::detail::bands {

/// The weights that predict a sample of a part's original points best, or the default if they would
/// not pay for their bytes. The parts before it have been encoded.
Weights fit_weights(const Level& level, const Part& part);

}  // namespace wavepatch::detail::bands
