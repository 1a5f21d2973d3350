#pragma once

#include "cli/arguments.hpp"
#include "cli/source.hpp"

namespace wavepatch::cli {

/// Throws UsageError unless the name and the options say all that is needed.
void check_array_arguments(const Arguments& arguments);

/// The input, a raw or .npy file, as one point field. Only the boxes that are loaded are read.
Source open_array_file(const Arguments& arguments);

}  // namespace wavepatch::cli
