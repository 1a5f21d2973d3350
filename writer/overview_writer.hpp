#pragma once

#include "writer/ranks.hpp"
#include "writer/step_files.hpp"
#include "writer/step_work.hpp"

namespace wavepatch::detail {

/// If the step has many files, writes its overview and records it in rank 0's
/// metadata. Collective. Returns its size on rank 0.
std::uint64_t write_overview(const Ranks& ranks, StepWork& work, StepFiles& output);

}  // namespace wavepatch::detail
