#pragma once

#include <cstddef>
#include <tuple>
#include <vector>

#include "wavepatch/box.hpp"

namespace wavepatch::detail {

/// Replaces `boxes` by their parts outside `hole`.
inline void subtract(std::vector<Box>& boxes, const Box& hole) {
  for (std::size_t i = boxes.size(); i-- > 0;) {
    Box rest = boxes[i];
    const Box common = rest.intersection(hole);
    if (common.empty()) continue;
    boxes.erase(boxes.begin() + static_cast<std::ptrdiff_t>(i));
    for (int axis = 2; axis >= 0; --axis) {
      Box below = rest;
      Box above = rest;
      below.hi[axis] = rest.lo[axis] = common.lo[axis];
      above.lo[axis] = rest.hi[axis] = common.hi[axis];
      if (!below.empty()) boxes.push_back(below);
      if (!above.empty()) boxes.push_back(above);
    }
  }
}

/// Where boxes overlap, the one for which this is greater counts.
inline auto position_of(const Box& box) {
  return std::tie(box.lo[2], box.lo[1], box.lo[0], box.hi[2], box.hi[1], box.hi[0]);
}

}  // namespace wavepatch::detail
