#pragma once

#include "convert/netcdf/input_file.hpp"
#include "convert/pipeline/step_content.hpp"

namespace wavepatch::convert::netcdf {

/// One time of a file: a grid or a curvilinear block for each set of dimensions, and variables. It
/// has no number, time or attributes yet.
StepContent step_of(const std::shared_ptr<const InputFile>& file, std::int64_t time);

}  // namespace wavepatch::convert::netcdf
