#include "writer/plan/coverage.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <tuple>

#include "wavepatch/support/text.hpp"
#include "writer/plan/overlap.hpp"

namespace wavepatch::detail {
namespace {

inline bool share_only_a_face(const Box& a, const Box& b) {
  for (int axis = 0; axis < 3; ++axis) {
    const bool at_their_ends = a.hi[axis] - 1 == b.lo[axis] || b.hi[axis] - 1 == a.lo[axis];
    if (at_their_ends && a.hi[axis] - a.lo[axis] + b.hi[axis] - b.lo[axis] > 2) return true;
  }
  return false;
}

/// Takes a hole that meets a box out of it, if that leaves one box by moving one upper face.
inline bool shave(Box& box, const Box& hole) {
  int across = -1;
  for (int axis = 0; axis < 3; ++axis) {
    if (hole.hi[axis] < box.hi[axis]) return false;
    if (hole.lo[axis] <= box.lo[axis]) continue;
    if (across >= 0) return false;
    across = axis;
  }
  if (across >= 0) box.hi[across] = hole.lo[across];
  return across >= 0;
}

[[noreturn]] void reject_overlap(const RankBox& a, const RankBox& b) {
  reject("the box ", b.box, " of rank ", b.rank, " and the box ", a.box, " of rank ", a.rank,
         " both hold ", a.box.intersection(b.box),
         "; leave ghost layers out of a box, and describe them in Memory");
}

/// Those that win a shared face come first.
void sort_winners_first(std::vector<RankBox>& boxes) {
  std::ranges::stable_sort(boxes, std::greater(),
                           [](const RankBox& box) { return position_of(box.box); });
}

/// Cuts patches into the pieces that each box supplies.
class Cutter {
 public:
  /// The winners come first.
  Cutter(std::span<const RankBox> boxes, Centering centering)
      : boxes_(boxes), centering_(centering) {}

  /// Calls `visit(box, part)` for the pieces. `touching` has the numbers of the boxes, rising.
  template <class Visit>
  void cut(const Box& patch, std::span<const std::int32_t> touching, const Visit& visit) {
    for (std::int64_t i = 0; i < std::ssize(touching); ++i) {
      const RankBox& box = boxes_[touching[i]];
      const Box inside = box.box.intersection(patch);
      // Whole faces go first. They mostly take the edges and corners along, and leave one piece.
      Box rest = inside;
      holes_.clear();
      // Going back, the boxes start ever higher in z.
      for (std::int64_t j = i - 1; j >= 0; --j) {
        const RankBox& winner = boxes_[touching[j]];
        if (winner.box.lo[2] >= inside.hi[2]) break;
        if (!meet(winner.box, inside)) continue;
        if (centering_ != Centering::point || !share_only_a_face(winner.box, box.box)) {
          reject_overlap(winner, box);
        }
        if (meet(winner.box, rest) && !shave(rest, winner.box)) holes_.push_back(&winner.box);
      }
      std::erase_if(holes_, [&](const Box* hole) { return !meet(*hole, rest); });
      if (holes_.empty()) {
        visit(box, rest);
        continue;
      }
      parts_.assign(1, rest);
      for (const Box* hole : holes_) subtract(parts_, *hole);
      for (const Box& part : parts_) visit(box, part);
    }
  }

  std::vector<RankBox> pieces(const Box& patch, std::span<const std::int32_t> touching) {
    std::vector<RankBox> found;
    cut(patch, touching, [&](const RankBox& box, const Box& part) {
      found.push_back({part, box.rank, box.index});
    });
    std::ranges::sort(found, {}, [](const RankBox& one) { return std::tie(one.rank, one.box.lo); });
    return found;
  }

 private:
  std::span<const RankBox> boxes_;
  Centering centering_;
  std::vector<Box> parts_;
  std::vector<const Box*> holes_;
};

}  // namespace

Coverage::Axis Coverage::group_along(int axis) const {
  const auto count = static_cast<std::int32_t>(patches_.counts()[axis]);
  std::vector<char> starts_group(count + 1, patches_.is_sparse() ? 1 : 0);
  // A patch in which a box starts or ends is a group of its own.
  const auto mark = [&](std::int64_t end) {
    starts_group[end >> edge_bits_[axis]] = 1;
    starts_group[-(-end >> edge_bits_[axis])] = 1;
  };
  if (!patches_.is_sparse()) {
    mark(0);
    mark(patches_.extent().hi[axis]);
    for (const RankBox& box : boxes_) {
      mark(box.box.lo[axis]);
      mark(box.box.hi[axis]);
    }
  }

  Axis along;
  for (std::int32_t position = 0; position < count; ++position) {
    if (starts_group[position] != 0) along.starts.push_back(position);
    along.groups.push_back(static_cast<std::int32_t>(along.starts.size() - 1));
  }
  along.starts.push_back(count);
  return along;
}

template <class Visit>
void Coverage::for_each_group_in(const Box& samples, const Visit& visit) const {
  if (patches_.is_sparse()) {
    for (const std::int64_t patch : patches_.patches_in(samples)) visit(patch);
    return;
  }
  Box groups;
  for (int axis = 0; axis < 3; ++axis) {
    groups.lo[axis] = axes_[axis].groups[samples.lo[axis] >> edge_bits_[axis]];
    groups.hi[axis] = axes_[axis].groups[(samples.hi[axis] - 1) >> edge_bits_[axis]] + 1;
  }
  const std::int64_t row = axes_[0].count();
  const std::int64_t rows = axes_[1].count();
  for_each_index(groups, [&](const Index3& at) { visit(at[0] + row * (at[1] + rows * at[2])); });
}

Coverage::Coverage(const PatchGrid& patches, std::vector<RankBox> boxes, Centering centering)
    : patches_(patches), centering_(centering), boxes_(std::move(boxes)) {
  sort_winners_first(boxes_);
  for (int axis = 0; axis < 3; ++axis) {
    // The first patch is cut short only if it is alone on the axis, and then any longer edge does.
    edge_bits_[axis] =
        static_cast<int>(std::bit_width(static_cast<std::uint64_t>(patches_.box(0).hi[axis] - 1)));
    axes_[axis] = group_along(axis);
  }
  starts_.resize(volume({axes_[0].count(), axes_[1].count(), axes_[2].count()}) + 2);
  for (const RankBox& box : boxes_) {
    for_each_group_in(box.box, [&](std::int64_t group) { ++starts_[group + 2]; });
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  touching_.resize(starts_.back());
  for (std::int32_t i = 0; i < std::ssize(boxes_); ++i) {
    for_each_group_in(boxes_[i].box,
                      [&](std::int64_t group) { touching_[starts_[group + 1]++] = i; });
  }
  starts_.pop_back();
}

Box Coverage::group(std::int32_t number) const {
  Box positions;
  for (int axis = 0; axis < 3; number /= axes_[axis++].count()) {
    const std::int32_t along = number % axes_[axis].count();
    positions.lo[axis] = axes_[axis].starts[along];
    positions.hi[axis] = axes_[axis].starts[along + 1];
  }
  return positions;
}

std::int32_t Coverage::group_of(const Index3& position) const {
  const auto along = [&](int axis) { return axes_[axis].groups[position[axis]]; };
  return along(0) + axes_[0].count() * (along(1) + axes_[1].count() * along(2));
}

std::vector<RankBox> Coverage::pieces(std::int64_t patch) const {
  return Cutter(boxes_, centering_)
      .pieces(patches_.box(patch), touching(group_of(patches_.position(patch))));
}

void Coverage::for_each_group(
    const std::function<void(const Box&, std::span<const PatchShare>)>& visit) const {
  Cutter cutter(boxes_, centering_);
  std::vector<PatchShare> pieces;
  std::vector<PatchShare> shares;
  for (std::int32_t number = 0; number + 1 < std::ssize(starts_); ++number) {
    const Box positions = group(number);
    pieces.clear();
    cutter.cut(patches_.box(patches_.number(positions.lo)), touching(number),
               [&](const RankBox& box, const Box& part) {
                 pieces.push_back({box.rank, static_cast<std::int32_t>(part.volume())});
               });
    // Backwards, since ranks mostly rise with position.
    std::sort(pieces.rbegin(), pieces.rend(),
              [](const PatchShare& a, const PatchShare& b) { return a.rank < b.rank; });
    shares.clear();
    for (auto piece = pieces.rbegin(); piece != pieces.rend(); ++piece) {
      if (shares.empty() || shares.back().rank != piece->rank) shares.push_back({piece->rank, 0});
      shares.back().samples += piece->samples;
    }
    visit(positions, shares);
  }
}

std::vector<RankBox> pieces_of(const Box& patch, std::vector<RankBox> boxes, Centering centering) {
  sort_winners_first(boxes);
  std::vector<std::int32_t> all(boxes.size());
  std::iota(all.begin(), all.end(), 0);
  return Cutter(boxes, centering).pieces(patch, all);
}

Box find_gap(const Box& box, const std::vector<RankBox>& pieces) {
  std::vector<Box> rest{box};
  for (const RankBox& piece : pieces) subtract(rest, piece.box);
  return rest.empty() ? Box{} : rest.front();
}

}  // namespace wavepatch::detail
