#pragma once

#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/patch_size.hpp"

namespace wavepatch::detail {

/// For a variable that is folded to `size`. Lists and tables get long and flat patches, since each
/// patch has a cost of its own.
inline Index3 variable_patch(const Index3& size, const Index3& option) {
  if (size[2] > 1) return choose_patch(size, option);
  return size[1] > 1 ? Index3{256, 256, 1} : Index3{kLongestPatchEdge, 1, 1};
}

}  // namespace wavepatch::detail
