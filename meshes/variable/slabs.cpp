#include "wavepatch/support/slabs.hpp"

#include <numeric>

namespace wavepatch::detail {

std::int64_t Slab::volume() const {
  return std::reduce(count.begin(), count.end(), std::int64_t{1}, std::multiplies());
}

std::vector<Slab> slabs_of(const Box& box, const std::vector<std::int64_t>& shape) {
  const int axes = static_cast<int>(shape.size());
  Slab slab{std::vector<std::int64_t>(axes), std::vector<std::int64_t>(axes, 1)};
  for (int axis = 0; axis < std::min(axes, 2); ++axis) {
    slab.start[axes - 1 - axis] = box.lo[axis];
    slab.count[axes - 1 - axis] = box.size()[axis];
  }
  if (axes < 3) return {slab};
  std::vector<Slab> slabs;
  for (std::int64_t z = box.lo[2]; z < box.hi[2]; z += slab.count[axes - 3]) {
    std::int64_t rest = z;
    for (int axis = axes - 3; axis >= 0; rest /= shape[axis--])
      slab.start[axis] = rest % shape[axis];
    slab.count[axes - 3] = std::min(box.hi[2] - z, shape[axes - 3] - slab.start[axes - 3]);
    slabs.push_back(slab);
  }
  return slabs;
}

std::vector<Box> boxes_of(const Slab& slab, const std::vector<std::int64_t>& shape) {
  const int axes = static_cast<int>(shape.size());
  Box box{{}, {1, 1, 1}};
  for (int axis = 0; axis < std::min(axes, 3); ++axis) {
    box.lo[axis] = slab.start[axes - 1 - axis];
    box.hi[axis] = box.lo[axis] + slab.count[axes - 1 - axis];
  }
  if (slab.volume() == 0) return {};
  std::vector<Box> boxes(slab.volume() / box.volume(), box);
  for (std::int64_t i = 0; i < std::ssize(boxes); ++i) {
    std::int64_t rest = i;
    std::int64_t layers = 1;
    for (int axis = axes - 4; axis >= 0; rest /= slab.count[axis--]) {
      layers *= shape[axis + 1];
      const std::int64_t shift = layers * (slab.start[axis] + rest % slab.count[axis]);
      boxes[i].lo[2] += shift;
      boxes[i].hi[2] += shift;
    }
  }
  return boxes;
}

}  // namespace wavepatch::detail
