#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "wavepatch/box.hpp"

namespace wavepatch::detail {

/// Whether two boxes, neither of them empty, have a sample in common.
inline bool meet(const Box& a, const Box& b) {
  return a.lo[0] < b.hi[0] && b.lo[0] < a.hi[0] && a.lo[1] < b.hi[1] && b.lo[1] < a.hi[1] &&
         a.lo[2] < b.hi[2] && b.lo[2] < a.hi[2];
}

/// The smallest box that holds both.
inline Box hull(const Box& a, const Box& b) {
  if (a.empty()) return b;
  if (b.empty()) return a;
  Box both;
  for (int axis = 0; axis < 3; ++axis) {
    both.lo[axis] = std::min(a.lo[axis], b.lo[axis]);
    both.hi[axis] = std::max(a.hi[axis], b.hi[axis]);
  }
  return both;
}

/// For a box that may have more samples than an integer holds.
inline double real_volume(const Box& box) {
  const Index3 size = box.size();
  return box.empty() ? 0
                     : static_cast<double>(size[0]) * static_cast<double>(size[1]) *
                           static_cast<double>(size[2]);
}

/// Rounds down, for negative numbers too.
inline std::int64_t floor_divide(std::int64_t number, std::int64_t divisor) {
  return number / divisor - (number % divisor < 0 ? 1 : 0);
}

inline Index3 negated(const Index3& index) {
  return {-index[0], -index[1], -index[2]};
}

inline Box shifted(Box box, const Index3& by) {
  for (int axis = 0; axis < 3; ++axis) {
    box.lo[axis] += by[axis];
    box.hi[axis] += by[axis];
  }
  return box;
}

/// The cells that these are cut into.
inline Box refined(Box cells, const Index3& ratio) {
  for (int axis = 0; axis < 3; ++axis) {
    cells.lo[axis] *= ratio[axis];
    cells.hi[axis] *= ratio[axis];
  }
  return cells;
}

/// The coarser cells that hold these.
inline Box coarsened(Box cells, const Index3& ratio) {
  for (int axis = 0; axis < 3; ++axis) {
    cells.lo[axis] = floor_divide(cells.lo[axis], ratio[axis]);
    cells.hi[axis] = -floor_divide(-cells.hi[axis], ratio[axis]);
  }
  return cells;
}

/// By their lowest corners, with x fastest.
inline bool in_row_order(const Box& a, const Box& b) {
  return Index3{a.lo[2], a.lo[1], a.lo[0]} < Index3{b.lo[2], b.lo[1], b.lo[0]};
}

/// The places in the list, rising, of one of `parts` shares of the boxes. The shares have about the
/// same volume, and the boxes of each lie close together.
std::vector<std::size_t> share_of_boxes(std::span<const Box> boxes, int part, int parts);

/// A region, cut into few boxes that do not overlap.
struct Cover {
  std::vector<Box> covered;
  std::vector<Box> uncovered;
};

/// Which parts of `region` lie in any of `boxes`. Those may overlap, and reach beyond it.
Cover cover_of(const Box& region, std::vector<Box> boxes);

}  // namespace wavepatch::detail
