#pragma once

#include <vector>

#include "cli/arguments.hpp"

// These write to `arguments`, which has to outlive them.
namespace wavepatch::cli {

/// --fraction and --count.
std::vector<Option> sample_options(Arguments& arguments);
/// It may be given several times.
Option where_option(Arguments& arguments);
/// Bounds for single fields. Each may be given several times.
std::vector<Option> field_tolerance_options(Arguments& arguments);

}  // namespace wavepatch::cli
