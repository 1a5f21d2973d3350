#pragma once

#include <span>
#include <vector>

#include "core/format/json.hpp"

// A list of boxes as it is stored in JSON, at about a byte for each box of a regular list.

namespace wavepatch::detail {

/// Their indices and sizes fit 32 bits with a sign.
Json boxes_to_json(std::span<const Box> boxes);
/// None of them is empty.
std::vector<Box> boxes_from_json(const Json& json);

}  // namespace wavepatch::detail
