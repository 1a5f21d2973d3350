#pragma once

#include <vector>

#include "wavepatch/convert/request.hpp"

// These write to `request`, which has to outlive them.
namespace wavepatch::convert {

/// --fraction and --count.
std::vector<Option> sample_options(Request& request);
/// It may be given several times.
Option where_option(Request& request);
/// Bounds for single fields. Each may be given several times.
std::vector<Option> field_tolerance_options(Request& request);

}  // namespace wavepatch::convert
