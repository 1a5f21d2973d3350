#include <algorithm>
#include <cstdlib>
#include <tuple>
#include <utility>

#include "wavepatch/support/boxes.hpp"

namespace wavepatch::detail {
namespace {

struct Cut {
  int axis = 0;
  std::int64_t place = 0;
};

/// Empty slabs go first. Otherwise it is the face that halves the region best.
Cut choose_cut(const Box& region, const std::vector<Box>& boxes) {
  Box around;
  for (const Box& box : boxes) around = hull(around, box);
  for (int axis = 2; axis >= 0; --axis) {
    if (around.lo[axis] > region.lo[axis]) return {axis, around.lo[axis]};
    if (around.hi[axis] < region.hi[axis]) return {axis, around.hi[axis]};
  }
  Cut best;
  std::int64_t best_depth = 0;
  for (const Box& box : boxes) {
    for (int axis = 2; axis >= 0; --axis) {
      for (const std::int64_t face : {box.lo[axis], box.hi[axis]}) {
        const std::int64_t depth = std::min(face - region.lo[axis], region.hi[axis] - face);
        if (depth > best_depth) std::tie(best, best_depth) = std::pair(Cut{axis, face}, depth);
      }
    }
  }
  return best;
}

std::vector<Box> parts_inside(const Box& region, const std::vector<Box>& boxes) {
  std::vector<Box> parts;
  for (const Box& box : boxes) {
    if (!box.empty() && meet(box, region)) parts.push_back(box.intersection(region));
  }
  return parts;
}

/// True if the boxes, which lie inside the region, cover all of it. It is then not added.
bool divide(const Box& region, const std::vector<Box>& boxes, Cover& cover) {
  if (boxes.empty()) {
    cover.uncovered.push_back(region);
    return false;
  }
  if (std::ranges::find(boxes, region) != boxes.end()) return true;
  const Cut cut = choose_cut(region, boxes);
  Box lower = region;
  Box upper = region;
  lower.hi[cut.axis] = upper.lo[cut.axis] = cut.place;
  const bool all_lower = divide(lower, parts_inside(lower, boxes), cover);
  const bool all_upper = divide(upper, parts_inside(upper, boxes), cover);
  if (all_lower != all_upper) cover.covered.push_back(all_lower ? lower : upper);
  return all_lower && all_upper;
}

/// Joins the boxes that have a whole face in common.
void join_neighbours(std::vector<Box>& boxes) {
  for (int axis = 0; axis < 3 && boxes.size() > 1; ++axis) {
    const auto across = [b = (axis + 1) % 3, c = (axis + 2) % 3](const Box& box) {
      return std::array{box.lo[b], box.lo[c], box.hi[b], box.hi[c]};
    };
    std::ranges::sort(boxes, {},
                      [&](const Box& box) { return std::pair(across(box), box.lo[axis]); });
    std::size_t last = 0;
    for (std::size_t i = 1; i < boxes.size(); ++i) {
      if (across(boxes[i]) == across(boxes[last]) && boxes[i].lo[axis] == boxes[last].hi[axis]) {
        boxes[last].hi[axis] = boxes[i].hi[axis];
      } else {
        boxes[++last] = boxes[i];
      }
    }
    boxes.resize(last + 1);
  }
}

}  // namespace

Cover cover_of(const Box& region, std::vector<Box> boxes) {
  Cover cover;
  if (region.empty()) return cover;
  boxes = parts_inside(region, boxes);
  if (divide(region, boxes, cover)) cover.covered.push_back(region);
  join_neighbours(cover.covered);
  join_neighbours(cover.uncovered);
  return cover;
}

}  // namespace wavepatch::detail
