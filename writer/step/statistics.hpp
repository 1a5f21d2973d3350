#pragma once

#include "wavepatch/support/ranks.hpp"
#include "wavepatch/writer.hpp"
#include "writer/step/step_work.hpp"

namespace wavepatch::detail {

/// Adds the raw and the moved bytes of a part that is planned.
void count_input(const PartWork& work, StepStatistics& statistics);

/// From each rank's seconds and the bytes of metadata that it stored. Collective.
StepStatistics sum_up(const Ranks& ranks, const StepMetadata& step, StepStatistics mine);

}  // namespace wavepatch::detail
