#pragma once

#include "convert/pipeline/file_format.hpp"
#include "convert/pipeline/step_content.hpp"

namespace wavepatch::convert {

/// An HDF5 file that follows no convention. Arrays with two or three axes in space are fields, on a
/// grid for each shape, and the others are variables.
StepContent describe_plain_arrays(const Job& job);

}  // namespace wavepatch::convert
