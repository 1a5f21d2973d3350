#pragma once

#include "convert/pipeline/step_content.hpp"
#include "wavepatch/convert/request.hpp"

namespace wavepatch::convert {

/// A tolerance counts values and not packed numbers. So fields and variables that get one are
/// unpacked, as are all if the request keeps no packing.
void unpack_where_needed(StepContent& content, const Request& request);

}  // namespace wavepatch::convert
