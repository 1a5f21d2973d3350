#pragma once

#include "wavepatch/support/ranks.hpp"
#include "writer/step/step_work.hpp"

namespace wavepatch::detail {

/// Decides which fields and tables of a step are taken as another dataset has them, and gives them
/// the ranges and the counts that they have there. The rows are counted. Collective.
void agree_on_copies(const Ranks& ranks, StepWork& work);

}  // namespace wavepatch::detail
