#include "writer/plan/coverage.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "core/util/text.hpp"
#include "writer/plan/overlap.hpp"

namespace wavepatch::detail {

Coverage::Coverage(const PatchGrid& patches, std::vector<RankBox> boxes, Centering centering)
    : patches_(patches),
      centering_(centering),
      boxes_(std::move(boxes)),
      starts_(patches.count() + 2) {
  std::stable_sort(boxes_.begin(), boxes_.end(), [](const RankBox& a, const RankBox& b) {
    return position_of(a.box) > position_of(b.box);
  });
  for (const RankBox& box : boxes_) {
    for (const std::int64_t patch : patches_.patches_in(box.box)) ++starts_[patch + 2];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  touching_.resize(starts_.back());
  for (std::int32_t i = 0; i < std::ssize(boxes_); ++i) {
    for (const std::int64_t patch : patches_.patches_in(boxes_[i].box)) {
      touching_[starts_[patch + 1]++] = i;
    }
  }
}

void Coverage::check_overlap(const RankBox& a, const RankBox& b) const {
  const Box common = a.box.intersection(b.box);
  for (int axis = 0; axis < 3 && centering_ == Centering::point; ++axis) {
    const bool at_their_ends =
        a.box.hi[axis] - 1 == b.box.lo[axis] || b.box.hi[axis] - 1 == a.box.lo[axis];
    if (at_their_ends && a.box.size()[axis] + b.box.size()[axis] > 2) return;
  }
  reject("the box ", b.box, " of rank ", b.rank, " and the box ", a.box, " of rank ", a.rank,
         " both hold ", common, "; leave ghost layers out of a box, and describe them in Memory");
}

std::vector<RankBox> Coverage::pieces(std::int64_t patch) const {
  const Box patch_box = patches_.box(patch);
  std::vector<RankBox> pieces;
  pieces.reserve(starts_[patch + 1] - starts_[patch]);
  std::vector<Box> parts;
  for (std::int64_t i = starts_[patch]; i < starts_[patch + 1]; ++i) {
    const RankBox& box = boxes_[touching_[i]];
    const Box inside = box.box.intersection(patch_box);
    parts.assign(1, inside);
    // Going back, the boxes start ever higher in z.
    for (std::int64_t j = i - 1; j >= starts_[patch]; --j) {
      const RankBox& winner = boxes_[touching_[j]];
      if (winner.box.lo[2] >= inside.hi[2]) break;
      if (winner.box.intersection(inside).empty()) continue;
      check_overlap(winner, box);
      subtract(parts, winner.box);
    }
    for (const Box& part : parts) pieces.push_back({part, box.rank, box.index});
  }
  std::sort(pieces.begin(), pieces.end(), [](const RankBox& a, const RankBox& b) {
    return std::tie(a.rank, a.box.lo) < std::tie(b.rank, b.box.lo);
  });
  return pieces;
}

Box find_gap(const Box& box, const std::vector<RankBox>& pieces) {
  std::vector<Box> rest{box};
  for (const RankBox& piece : pieces) subtract(rest, piece.box);
  return rest.empty() ? Box{} : rest.front();
}

}  // namespace wavepatch::detail
