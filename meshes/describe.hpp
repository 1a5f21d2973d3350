#pragma once

#include "core/format/step_metadata.hpp"

namespace wavepatch::detail {

/// The step as users see it, once its shared parts have been read. Each mesh's kind also completes
/// the arrays and tables in the step's own part. A mesh that makes no sense is ErrorKind::damaged.
StepInfo describe_step(const StepMetadata& step);

}  // namespace wavepatch::detail
