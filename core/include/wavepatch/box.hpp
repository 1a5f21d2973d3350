#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace wavepatch {

/// Indices or sizes in x, y, z order. A 2D size has 1 in z.
using Index3 = std::array<std::int64_t, 3>;

/// The samples from `lo` up to, but not including, `hi`.
struct Box {
  Index3 lo{};
  Index3 hi{};

  [[nodiscard]] constexpr bool empty() const {
    return hi[0] <= lo[0] || hi[1] <= lo[1] || hi[2] <= lo[2];
  }
  [[nodiscard]] constexpr Index3 size() const {
    return {hi[0] - lo[0], hi[1] - lo[1], hi[2] - lo[2]};
  }
  [[nodiscard]] constexpr std::int64_t volume() const {
    return empty() ? 0 : (hi[0] - lo[0]) * (hi[1] - lo[1]) * (hi[2] - lo[2]);
  }
  [[nodiscard]] constexpr Box intersection(const Box& other) const {
    Box common;
    for (int axis = 0; axis < 3; ++axis) {
      common.lo[axis] = std::max(lo[axis], other.lo[axis]);
      common.hi[axis] = std::min(hi[axis], other.hi[axis]);
    }
    return common;
  }
  [[nodiscard]] constexpr bool contains(const Box& other) const {
    return intersection(other) == other;
  }
  /// This box with `layers` more samples on both sides of each axis.
  [[nodiscard]] constexpr Box grown(const Index3& layers) const {
    return {{lo[0] - layers[0], lo[1] - layers[1], lo[2] - layers[2]},
            {hi[0] + layers[0], hi[1] + layers[1], hi[2] + layers[2]}};
  }
  /// The samples of a level that lie inside this level-0 box, in that level's own indices.
  [[nodiscard]] constexpr Box at_level(int level) const {
    Box coarse;
    for (int axis = 0; axis < 3; ++axis) {
      coarse.lo[axis] = -(-lo[axis] >> level);
      coarse.hi[axis] = -(-hi[axis] >> level);
    }
    return coarse;
  }

  friend constexpr bool operator==(const Box&, const Box&) = default;
};

}  // namespace wavepatch
