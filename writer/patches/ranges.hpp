#pragma once

#include "core/codec/extremes.hpp"
#include "wavepatch/support/ranks.hpp"
#include "writer/step/progress.hpp"

// Value ranges over all ranks. Collective.
namespace wavepatch::detail {

/// Before encoding: sets each field's absolute tolerances. Relative ones cost a pass over the data,
/// and so do hidden samples.
void resolve_tolerances(const Ranks& ranks, PartWork& work, int threads, StepProgress& progress);

/// After encoding: records each field's ranges, flattens the patches that they allow to be
/// constant, and records its size.
void finish_fields(const Ranks& ranks, PartWork& work, PatchKeeper& keeper);

}  // namespace wavepatch::detail
