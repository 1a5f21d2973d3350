#pragma once

#include "wavepatch/box.hpp"

namespace wavepatch::adapt {

inline Box moved(Box box, const Index3& shift) {
  for (int axis = 0; axis < 3; ++axis) {
    box.lo[axis] += shift[axis];
    box.hi[axis] += shift[axis];
  }
  return box;
}

/// `box` in indices that count from `corner`.
inline Box counted_from(const Box& box, const Index3& corner) {
  return moved(box, {-corner[0], -corner[1], -corner[2]});
}

/// Calls `visit(part)` for parts of `box` that have up to `most` samples, in the order of memory.
template <class Visit>
void for_each_part(const Box& box, std::int64_t most, const Visit& visit) {
  if (box.empty()) return;
  Index3 edges{};
  for (int axis = 0; axis < 3; ++axis) {
    edges[axis] = std::clamp<std::int64_t>(most, 1, box.size()[axis]);
    most /= box.size()[axis];
  }
  for (std::int64_t z = box.lo[2]; z < box.hi[2]; z += edges[2]) {
    for (std::int64_t y = box.lo[1]; y < box.hi[1]; y += edges[1]) {
      for (std::int64_t x = box.lo[0]; x < box.hi[0]; x += edges[0]) {
        visit(moved({{}, edges}, {x, y, z}).intersection(box));
      }
    }
  }
}

/// Calls `visit(index)` for the samples of `box`, x fastest.
template <class Visit>
void for_each_index(const Box& box, const Visit& visit) {
  for (std::int64_t z = box.lo[2]; z < box.hi[2]; ++z) {
    for (std::int64_t y = box.lo[1]; y < box.hi[1]; ++y) {
      for (std::int64_t x = box.lo[0]; x < box.hi[0]; ++x) visit(Index3{x, y, z});
    }
  }
}

/// In a packed array of `size`.
inline std::int64_t place_of(const Index3& index, const Index3& size) {
  return index[0] + size[0] * (index[1] + size[1] * index[2]);
}

}  // namespace wavepatch::adapt
