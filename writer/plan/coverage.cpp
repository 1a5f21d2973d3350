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
  std::stable_sort(boxes_.begin(), boxes_.end(), [](const RankBox& a, const RankBox& b) {
    return position_of(a.box) > position_of(b.box);
  });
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

template <class Visit>
void Coverage::cut(const Box& patch, std::int32_t group, Workspace& workspace,
                   const Visit& visit) const {
  auto& [parts, holes] = workspace;
  for (std::int64_t i = starts_[group]; i < starts_[group + 1]; ++i) {
    const RankBox& box = boxes_[touching_[i]];
    const Box inside = box.box.intersection(patch);
    // Whole faces go first. They mostly take the edges and corners along, and leave one piece.
    Box rest = inside;
    holes.clear();
    // Going back, the boxes start ever higher in z.
    for (std::int64_t j = i - 1; j >= starts_[group]; --j) {
      const RankBox& winner = boxes_[touching_[j]];
      if (winner.box.lo[2] >= inside.hi[2]) break;
      if (!meet(winner.box, inside)) continue;
      if (centering_ != Centering::point || !share_only_a_face(winner.box, box.box)) {
        reject_overlap(winner, box);
      }
      if (meet(winner.box, rest) && !shave(rest, winner.box)) holes.push_back(&winner.box);
    }
    std::erase_if(holes, [&](const Box* hole) { return !meet(*hole, rest); });
    if (holes.empty()) {
      visit(box, rest);
      continue;
    }
    parts.assign(1, rest);
    for (const Box* hole : holes) subtract(parts, *hole);
    for (const Box& part : parts) visit(box, part);
  }
}

std::vector<RankBox> Coverage::pieces(std::int64_t patch) const {
  std::vector<RankBox> pieces;
  Workspace workspace;
  cut(patches_.box(patch), group_of(patches_.position(patch)), workspace,
      [&](const RankBox& box, const Box& part) {
        pieces.push_back({part, box.rank, box.index});
      });
  std::sort(pieces.begin(), pieces.end(), [](const RankBox& a, const RankBox& b) {
    return std::tie(a.rank, a.box.lo) < std::tie(b.rank, b.box.lo);
  });
  return pieces;
}

void Coverage::for_each_group(
    const std::function<void(const Box&, std::span<const PatchShare>)>& visit) const {
  Workspace workspace;
  std::vector<PatchShare> pieces;
  std::vector<PatchShare> shares;
  for (std::int32_t number = 0; number + 1 < std::ssize(starts_); ++number) {
    const Box positions = group(number);
    pieces.clear();
    cut(patches_.box(patches_.number(positions.lo)), number, workspace,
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

Box find_gap(const Box& box, const std::vector<RankBox>& pieces) {
  std::vector<Box> rest{box};
  for (const RankBox& piece : pieces) subtract(rest, piece.box);
  return rest.empty() ? Box{} : rest.front();
}

}  // namespace wavepatch::detail
