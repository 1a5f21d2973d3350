#pragma once

#include "core/format/step_log.hpp"
#include "writer/commit/lock.hpp"

// Gets a dataset, as a new writer finds it, into the state in which a commit leaves it.
namespace wavepatch::detail {

/// It changes nothing, and throws if the manifest or the log's last line needs repair.
bool has_steps(const fs::path& dataset);

/// The steps that take_over() would leave. It changes nothing.
std::vector<StepRecord> steps_after_taking_over(const fs::path& dataset);

/// Makes the manifest and the log list just the steps that readers find, and tidies up after
/// earlier writers.
void take_over(const WriterLock& lock, const fs::path& dataset, bool sync);

/// Call before a line is added to the log, since in a copy every line counts as committed.
void claim_copy(const WriterLock& lock, const fs::path& dataset, bool sync);

}  // namespace wavepatch::detail
