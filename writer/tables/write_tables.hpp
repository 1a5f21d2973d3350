#pragma once

#include "wavepatch/support/ranks.hpp"
#include "wavepatch/writer.hpp"
#include "writer/files/step_files.hpp"
#include "writer/step/progress.hpp"

namespace wavepatch::detail {

/// Takes each table through its phases: route, exchange, encode, write. Records it in the
/// metadata, and adds to the statistics. Collective.
void write_tables(const Ranks& ranks, PartWork& work, StepFiles& output,
                  const WriteOptions& options, StepStatistics& statistics, StepProgress& progress);

}  // namespace wavepatch::detail
