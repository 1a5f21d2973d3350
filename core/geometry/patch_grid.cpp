#include "core/geometry/patch_grid.hpp"

namespace wavepatch::detail {

PatchGrid::PatchGrid(const GridInfo& grid, Centering centering)
    : extent_(grid.geometry.extent(centering)), patch_(grid.patch) {
  for (int axis = 0; axis < 3; ++axis) {
    counts_[axis] = (grid.geometry.points[axis] + patch_[axis] - 1) / patch_[axis];
  }
}

PatchGrid::PatchGrid(const GridInfo& grid, Centering centering, const BoxList& listed)
    : extent_(grid.geometry.extent(centering)),
      patch_(grid.patch),
      counts_{std::ssize(listed), 1, 1},
      listed_(listed) {}

Index3 PatchGrid::position(std::int64_t patch) const {
  return {patch % counts_[0], patch / counts_[0] % counts_[1], patch / counts_[0] / counts_[1]};
}

std::int64_t PatchGrid::number(const Index3& position) const {
  return position[0] + counts_[0] * (position[1] + counts_[1] * position[2]);
}

Box PatchGrid::box(std::int64_t patch) const {
  if (listed_) return (*listed_)[patch];
  const Index3 at = position(patch);
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    box.lo[axis] = at[axis] * patch_[axis];
    box.hi[axis] = std::min(box.lo[axis] + patch_[axis], extent_.hi[axis]);
  }
  return box;
}

std::vector<std::int64_t> PatchGrid::patches_in(const Box& box) const {
  if (listed_) return listed_->meeting(box);
  std::vector<std::int64_t> patches;
  if (box.empty()) return patches;
  Box positions;
  for (int axis = 0; axis < 3; ++axis) {
    positions.lo[axis] = box.lo[axis] / patch_[axis];
    positions.hi[axis] = (box.hi[axis] - 1) / patch_[axis] + 1;
  }
  patches.reserve(positions.volume());
  for_each_index(positions, [&](const Index3& at) { patches.push_back(number(at)); });
  return patches;
}

}  // namespace wavepatch::detail
