#pragma once

#include "core/format/json.hpp"

namespace wavepatch::detail {

/// The members of a mesh's description that the caller gives.
Json amr_geometry_to_json(const AmrGeometry& geometry);
/// Checks it.
AmrGeometry amr_geometry_from_json(const Json& json);

}  // namespace wavepatch::detail
