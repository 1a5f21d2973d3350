#pragma once

#include "wavepatch/writer.hpp"
#include "writer/files/step_files.hpp"
#include "writer/ranks/ranks.hpp"
#include "writer/step/step_work.hpp"

namespace wavepatch::detail {

/// Takes each particle set through its phases: route, exchange, encode, write. Records it in the
/// metadata, and adds to the statistics. Collective.
void write_particles(const Ranks& ranks, StepWork& work, StepFiles& output,
                     const WriteOptions& options, StepStatistics& statistics);

}  // namespace wavepatch::detail
