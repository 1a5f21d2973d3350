#pragma once

#include "core/format/json.hpp"
#include "core/format/step_metadata.hpp"

namespace wavepatch::detail {

/// Where a block is among the arrays. They have the same places in the mesh's own arrays and in its
/// shared part.
struct BlockArrays {
  int whole = 0;
  /// By axis, the array that repeats the block's last layer of points, if there is one.
  std::array<std::optional<int>, 3> faces{};
};

/// Of one block, for the list "blocks" in the description of the shared part.
Json describe_block(const std::string& name, const std::array<bool, 3>& has_face);

/// The mesh has been checked.
std::vector<BlockArrays> arrays_of_blocks(const MeshRecord& mesh);

}  // namespace wavepatch::detail
