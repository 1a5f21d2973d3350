#include "writer/plan/space_tree.hpp"

#include <algorithm>
#include <cmath>

#include "core/geometry/patch_grid.hpp"

namespace wavepatch::detail {

SpaceTree::SpaceTree(std::int32_t cells) {
  add({0, cells, 0});
}

void SpaceTree::add(const Node& node) {
  cuts_.push_back({Bounds::kFar, 0, static_cast<std::int32_t>(nodes_.size())});
  nodes_.push_back(node);
  depth_ = std::max(depth_, node.depth);
}

std::int32_t SpaceTree::cut(std::int32_t node, int axis, double plane, std::int32_t lower_cells) {
  const Node whole = nodes_[node];
  cuts_[node] = {plane, axis, static_cast<std::int32_t>(nodes_.size())};
  add({whole.first, lower_cells, whole.depth + 1});
  add({whole.first + lower_cells, whole.cells - lower_cells, whole.depth + 1});
  return cuts_[node].lower;
}

SpaceTree SpaceTree::regular(const std::array<Interval, 3>& region, const Index3& counts) {
  SpaceTree tree(static_cast<std::int32_t>(volume(counts)));
  std::vector<Box> boxes{{{}, counts}};
  for (std::int32_t node = 0; node < std::ssize(boxes); ++node) {
    Box lower = boxes[node];
    Box upper = lower;
    const Index3 size = lower.size();
    const auto axis = static_cast<int>(std::ranges::max_element(size) - size.begin());
    if (size[axis] == 1) continue;
    lower.hi[axis] = upper.lo[axis] = lower.lo[axis] + size[axis] / 2;
    const double along = static_cast<double>(upper.lo[axis]) / static_cast<double>(counts[axis]);
    tree.cut(node, axis, std::lerp(region[axis].min, region[axis].max, along),
             static_cast<std::int32_t>(lower.volume()));
    boxes.insert(boxes.end(), {lower, upper});
  }
  return tree;
}

void SpaceTree::locate(std::span<const Point> points, std::int32_t* cells) const {
  // Level by level, so that the processor follows many points at once and never guesses a branch.
  std::fill_n(cells, points.size(), 0);
  for (int level = 0; level < depth_; ++level) {
    for (std::size_t i = 0; i < points.size(); ++i) cells[i] = child(cells[i], points[i]);
  }
  for (std::size_t i = 0; i < points.size(); ++i) cells[i] = nodes_[cells[i]].first;
}

}  // namespace wavepatch::detail
