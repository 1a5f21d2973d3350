#pragma once

#include "wavepatch/box.hpp"

namespace wavepatch::detail {

/// The value of the option `patch` that leaves the choice to the writer.
constexpr Index3 kAnyPatch{};
constexpr Index3 kUsualPatch{64, 64, 64};

/// Throws unless it is kAnyPatch or a valid size.
void check_patch_option(const Index3& option);

/// The option, if it names a size. Else the usual one, which grows in a thin grid, since each patch
/// has a cost of its own. It depends on nothing but the grid, as the values must.
Index3 choose_patch(const Index3& points, const Index3& option);

/// For a mesh whose boxes may be small and far apart, however large its domain is.
inline Index3 sparse_patch(const Index3& option) {
  return option == kAnyPatch ? kUsualPatch : option;
}

}  // namespace wavepatch::detail
