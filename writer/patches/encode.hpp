#pragma once

#include "wavepatch/support/ranks.hpp"
#include "writer/step/progress.hpp"

namespace wavepatch::detail {

/// The first two phases. They overlap: a rank encodes the patches that it has whole while pieces
/// of the others travel. Collective. Returns the seconds that went into encoding.
double distribute_and_encode(const Ranks& ranks, PartWork& work, const WriteOptions& options,
                             PatchKeeper& keeper, StepProgress& progress);

}  // namespace wavepatch::detail
