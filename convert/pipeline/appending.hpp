#pragma once

#include "convert/pipeline/step_content.hpp"
#include "wavepatch/convert/request.hpp"
#include "wavepatch/reader.hpp"

// What an input must have in common with the dataset that it is appended to.
namespace wavepatch::convert {

/// Nothing unless the request appends to a dataset that has steps.
std::optional<Dataset> appended_to(const Request& request);

/// For the first step that is appended. Throws if labelled arrays could not be stacked with those
/// of `last`, for their units or their coordinates. With `must_follow`, its time has to be later
/// too.
void refuse_misfit(const StepContent& first, const Step& last, bool must_follow);

}  // namespace wavepatch::convert
