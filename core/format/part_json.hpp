#pragma once

#include "core/format/json.hpp"
#include "core/format/part.hpp"

// The members that step.json and part.json have in common.
namespace wavepatch::detail {

Json part_to_json(const Part& part);
/// What it returns is consistent: among other things, the runs cover every patch once.
Part part_from_json(const Json& json);

}  // namespace wavepatch::detail
