#include "wavepatch/box_list.hpp"

#include <algorithm>
#include <mutex>
#include <numeric>
#include <utility>

#include "wavepatch/support/boxes.hpp"

namespace wavepatch {

/// A hierarchy of bounding boxes, built by the first search. Node n has the children 2n + 1 and
/// 2n + 2, which take the lower and the upper half of its part of `order_`.
class BoxList::Tree {
 public:
  explicit Tree(std::vector<Box> given) : boxes(std::move(given)) {
    for (const Box& box : boxes) {
      hull = detail::hull(hull, box);
      volume += box.volume();
    }
  }

  void find(const Box& region, std::vector<std::int64_t>& found) const {
    std::call_once(built_, [&] {
      order_.resize(boxes.size());
      std::iota(order_.begin(), order_.end(), 0);
      build(0, order_);
    });
    search(0, order_, region, found);
  }

  std::vector<Box> boxes;
  Box hull;
  std::int64_t volume = 0;

 private:
  static constexpr std::size_t kLeafBoxes = 8;

  void build(std::size_t node, std::span<std::int32_t> members) const {
    Box around;
    for (const std::int32_t i : members) around = detail::hull(around, boxes[i]);
    if (node >= hulls_.size()) hulls_.resize(node + 1);
    hulls_[node] = around;
    if (members.size() <= kLeafBoxes) return;
    const Index3 size = around.size();
    const auto axis = std::ranges::max_element(size) - size.begin();
    const std::size_t half = members.size() / 2;
    std::ranges::nth_element(members, members.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [&](std::int32_t i) { return boxes[i].lo[axis] + boxes[i].hi[axis]; });
    build(2 * node + 1, members.first(half));
    build(2 * node + 2, members.subspan(half));
  }

  void search(std::size_t node, std::span<const std::int32_t> members, const Box& region,
              std::vector<std::int64_t>& found) const {
    if (!detail::meet(hulls_[node], region)) return;
    if (members.size() > kLeafBoxes) {
      search(2 * node + 1, members.first(members.size() / 2), region, found);
      search(2 * node + 2, members.subspan(members.size() / 2), region, found);
      return;
    }
    for (const std::int32_t i : members) {
      if (detail::meet(boxes[i], region)) found.push_back(i);
    }
  }

  mutable std::once_flag built_;
  mutable std::vector<std::int32_t> order_;
  mutable std::vector<Box> hulls_;
};

BoxList::BoxList() : BoxList(std::vector<Box>()) {}

BoxList::BoxList(std::vector<Box> boxes) : tree_(std::make_shared<Tree>(std::move(boxes))) {}

std::span<const Box> BoxList::all() const {
  return tree_->boxes;
}

const Box& BoxList::hull() const {
  return tree_->hull;
}

std::int64_t BoxList::volume() const {
  return tree_->volume;
}

std::vector<std::int64_t> BoxList::meeting(const Box& region) const {
  std::vector<std::int64_t> found;
  if (empty() || region.empty() || !detail::meet(hull(), region)) return found;
  if (region.contains(hull())) {
    found.resize(size());
    std::iota(found.begin(), found.end(), 0);
    return found;
  }
  tree_->find(region, found);
  std::ranges::sort(found);
  return found;
}

std::vector<Box> BoxList::within(const Box& region) const {
  std::vector<Box> parts;
  for (const std::int64_t i : meeting(region)) parts.push_back((*this)[i].intersection(region));
  return parts;
}

}  // namespace wavepatch
