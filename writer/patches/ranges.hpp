#pragma once

#include "core/codec/extremes.hpp"
#include "wavepatch/support/ranks.hpp"
#include "writer/step/step_work.hpp"

// Value ranges over all ranks. Collective.
namespace wavepatch::detail {

/// Before encoding: sets each field's absolute tolerances. Relative ones cost a pass over the data,
/// and so do hidden samples.
void resolve_tolerances(const Ranks& ranks, PartWork& work);

/// After encoding: records each field's ranges, flattens the patches that they allow to be
/// constant, and records its size.
void finish_fields(const Ranks& ranks, PartWork& work);

}  // namespace wavepatch::detail
