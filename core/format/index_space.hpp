#pragma once

#include "core/format/json.hpp"
#include "core/format/part.hpp"

// The size and the patches of an array, which are known before anything is encoded.

namespace wavepatch::detail {

Json index_space_to_json(const PatchArray& array);
/// Checks them. The array has no fields yet.
PatchArray index_space_from_json(const Json& json);

}  // namespace wavepatch::detail
