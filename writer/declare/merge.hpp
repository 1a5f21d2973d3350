#pragma once

#include "core/format/json.hpp"
#include "wavepatch/support/ranks.hpp"

namespace wavepatch::detail {

Bytes to_bytes(const Json& json);

/// Joins the ranks' JSON objects, and throws if they disagree on a member. Meshes and fields are
/// matched by name, and the lists of a mesh by place. Collective.
Bytes merge_declarations(const Ranks& ranks, Bytes mine);

}  // namespace wavepatch::detail
