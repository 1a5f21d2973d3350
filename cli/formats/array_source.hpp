#pragma once

#include "cli/arguments.hpp"
#include "cli/source.hpp"

namespace wavepatch::cli {

/// Throws UsageError unless the name and the options say all that is needed.
void check_array_arguments(const Arguments& arguments);

/// The input, a raw, .npy, NRRD or MetaImage file, as one point field. Only the boxes that are
/// loaded are read into memory. They must be among this rank's equal share of the patches, in row
/// order.
Source open_array_file(const Arguments& arguments, int rank, int ranks);

}  // namespace wavepatch::cli
