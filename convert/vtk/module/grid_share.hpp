#pragma once

#include <algorithm>

#include "wavepatch/support/patch_size.hpp"
#include "wavepatch/types.hpp"

// The part of a grid that one rank reads.
namespace wavepatch::convert {

/// Whole rows, cut along z and then y where patches end. Neighbours share a face.
inline Box share_of_points(const Box& all, const Index3& patch_option, int rank, int ranks) {
  const Index3 patch = detail::choose_patch(all.size(), patch_option);
  Box share = all;
  std::int64_t place = rank;
  std::int64_t ranks_left = ranks;
  for (const int axis : {2, 1}) {
    const std::int64_t cells = all.size()[axis] - 1;
    const std::int64_t layers = std::max<std::int64_t>((cells + patch[axis] - 1) / patch[axis], 1);
    const std::int64_t parts = std::min(layers, ranks_left);
    const std::int64_t part = place % parts;
    share.lo[axis] = all.lo[axis] + layers * part / parts * patch[axis];
    share.hi[axis] = all.lo[axis] + std::min(layers * (part + 1) / parts * patch[axis], cells) + 1;
    place /= parts;
    ranks_left /= parts;
  }
  return place == 0 ? share : Box{};
}

/// The points themselves, or the cells between them.
inline Box samples_between(const Box& points, Centering centering) {
  Box samples = points;
  for (int axis = 0; axis < 3 && centering == Centering::cell; ++axis) {
    if (points.size()[axis] > 1) --samples.hi[axis];
  }
  return samples;
}

/// The samples of `part`, counted from the first of `all`.
inline Box samples_within(const Box& all, const Box& part, Centering centering) {
  Box box = samples_between(part, centering);
  for (int axis = 0; axis < 3; ++axis) {
    box.lo[axis] -= all.lo[axis];
    box.hi[axis] -= all.lo[axis];
  }
  return box;
}

/// VTK's extents include their ends.
inline std::array<int, 6> extent_of(const Box& points) {
  std::array<int, 6> extent{};
  for (int i = 0; i < 6; ++i) {
    extent[i] = static_cast<int>(i % 2 == 0 ? points.lo[i / 2] : points.hi[i / 2] - 1);
  }
  return extent;
}

}  // namespace wavepatch::convert
