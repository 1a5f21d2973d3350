#pragma once

#include "writer/files/step_files.hpp"
#include "writer/patches/file_plan.hpp"
#include "writer/step/progress.hpp"

namespace wavepatch::detail {

/// The third phase: moves the chunks to their aggregators, which write the data files, and
/// records the files in the metadata. Collective.
void aggregate(const Ranks& ranks, PartWork& work, const FilePlan& plan, StepFiles& output,
               const WriteOptions& options, StepProgress& progress);

}  // namespace wavepatch::detail
