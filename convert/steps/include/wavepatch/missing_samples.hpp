#pragma once

#include "wavepatch/output_step.hpp"
#include "wavepatch/support/ranks.hpp"

namespace wavepatch::convert {

/// Only the fill value is safe from a tolerance, but the CF conventions have more ways to mark a
/// sample as missing. A `missing_value` becomes the fill value if there is none. If samples have
/// any other mark, the field loses its tolerance, and the result is true. Collective.
bool protect_missing_samples(const detail::Ranks& ranks, OutputField& field);

}  // namespace wavepatch::convert
