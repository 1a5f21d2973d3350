#pragma once

#include "wavepatch/support/ranks.hpp"
#include "wavepatch/write_options.hpp"
#include "writer/step/step_work.hpp"

namespace wavepatch::detail {

/// Cuts each chunk list into files of about the same size, brings the chunks to the aggregators,
/// and records the files in the metadata. The list has the chunks in the order of the ranks.
/// Collective.
void write_chunk_lists(const Ranks& ranks, PartWork& work, StepFiles& output,
                       const WriteOptions& options);

}  // namespace wavepatch::detail
