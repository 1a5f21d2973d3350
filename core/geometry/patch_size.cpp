#include "wavepatch/support/patch_size.hpp"

#include <cmath>

#include "wavepatch/support/limits.hpp"

namespace wavepatch::detail {

void check_patch_option(const Index3& option) {
  if (option != kAnyPatch) check_patch(option);
}

Index3 choose_patch(const Index3& points, const Index3& option) {
  // So that ranks, threads and a viewer still have something to share out.
  constexpr double kLeastPatches = 16;
  // A smooth plane compresses so well that the edges of its patches take much of the size.
  constexpr std::int64_t kMostInPlane = 1 << 20;
  if (option != kAnyPatch) return option;
  const std::int64_t most =
      std::ranges::min(points) == 1 ? kMostInPlane : Box{{}, kUsualPatch}.volume();
  for (Index3 patch = kUsualPatch;;) {
    Index3 larger = patch;
    Box first;
    double count = 1;
    for (int axis = 0; axis < 3; ++axis) {
      if (points[axis] > patch[axis] && patch[axis] < kLongestPatchEdge) larger[axis] *= 2;
      first.hi[axis] = std::min(larger[axis], points[axis]);
      count *= std::ceil(static_cast<double>(points[axis]) / static_cast<double>(larger[axis]));
    }
    if (larger == patch || count < kLeastPatches || first.volume() > most) return patch;
    patch = larger;
  }
}

}  // namespace wavepatch::detail
