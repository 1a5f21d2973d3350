#pragma once

#include <string>
#include <vector>

#include "wavepatch/step_range.hpp"

// Which of a dataset's steps a caller wants removed. `present` and the results rise, and `dataset`
// is its name for messages. Removing cannot be undone, so what may be a mistake is refused.
namespace wavepatch::detail {

using StepNumbers = std::vector<std::int64_t>;

StepNumbers choose_steps(StepNumbers wanted, const StepNumbers& present,
                         const std::string& dataset);
StepNumbers choose_steps(const StepRange& range, const StepNumbers& present,
                         const std::string& dataset);

}  // namespace wavepatch::detail
