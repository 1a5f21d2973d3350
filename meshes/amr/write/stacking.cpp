#include "meshes/amr/write/stacking.hpp"

#include <algorithm>

#include "core/geometry/curve.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::detail {
namespace {

/// Gaps take time to encode, and small patches compress less well.
constexpr double kMostStoredPerCell = 1.5;
constexpr std::int64_t kShortestChosenEdge = 16;

/// The index that goes to a corner of a patch. Levels count from 0, so refinement 0 keeps its
/// place within the patches. The others start one, which leaves the fewest gaps.
Index3 anchor_of(const BoxList& cells, std::size_t refinement, const Index3& patch) {
  return refinement > 0 ? cells.hull().lo : refined(coarsened(cells.hull(), patch), patch).lo;
}

[[noreturn]] void reject_patch_count(const Index3& patch) {
  reject("its boxes make more than the limit of ", kMostListedBoxes, " patches of ", patch,
         ", so use larger patches");
}

/// The smallest box around the samples of each patch that has any, counted from the anchor.
std::vector<Box> occupied_patches(const BoxList& cells, std::size_t refinement, const Nodal& nodal,
                                  const Index3& patch) {
  const Index3 shift = negated(anchor_of(cells, refinement, patch));
  std::vector<std::pair<Index3, Box>> pieces;
  for (const Box& box : cells) {
    const Box samples = shifted(samples_on(box, nodal), shift);
    const Box positions = coarsened(samples, patch);
    // A box has a piece in up to eight patches that are not its alone.
    if (static_cast<double>(pieces.size()) + real_volume(positions) > 8.0 * kMostListedBoxes ||
        real_volume(positions) > kMostListedBoxes) {
      reject_patch_count(patch);
    }
    for_each_index(positions, [&](const Index3& at) {
      const Box whole = refined({at, {at[0] + 1, at[1] + 1, at[2] + 1}}, patch);
      Box piece = samples.intersection(whole);
      if (refinement == 0) piece.lo = whole.lo;
      pieces.emplace_back(at, piece);
    });
  }
  std::ranges::sort(pieces, {}, [](const auto& piece) -> const Index3& { return piece.first; });
  std::vector<Box> boxes;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (i == 0 || pieces[i].first != pieces[i - 1].first) boxes.emplace_back();
    boxes.back() = hull(boxes.back(), pieces[i].second);
  }
  return boxes;
}

bool has_many_gaps(const std::vector<BoxList>& cells, const Index3& patch) {
  double covered = 0;
  double stored = 0;
  for (std::size_t r = 0; r < cells.size(); ++r) {
    covered += static_cast<double>(cells[r].volume());
    for (const Box& box : occupied_patches(cells[r], r, {}, patch)) stored += real_volume(box);
  }
  return stored > kMostStoredPerCell * covered;
}

Index3 choose_patch(const std::vector<BoxList>& cells, int dimensions, Index3 patch) {
  if (dimensions == 2) patch[2] = 1;
  const std::int64_t shortest = kShortestChosenEdge * (dimensions == 2 ? 2 : 1);
  while (std::ranges::max(patch) > shortest && has_many_gaps(cells, patch)) {
    for (std::int64_t& edge : patch) edge = edge > shortest ? edge / 2 : edge;
  }
  return patch;
}

}  // namespace

Stacking stack_refinements(const std::vector<BoxList>& cells, int dimensions,
                           const Index3& largest_patch) {
  Stacking stacking{choose_patch(cells, dimensions, largest_patch)};
  const int last = dimensions - 1;
  std::int64_t start = 0;
  for (std::size_t r = 0; r < cells.size(); ++r) {
    Index3& shift = stacking.shifts.emplace_back();
    if (cells[r].empty()) continue;
    shift = negated(anchor_of(cells[r], r, stacking.patch));
    shift[last] += start;
    const Box points = shifted(samples_on(cells[r].hull(), {true, true, dimensions == 3}), shift);
    stacking.points = hull({{}, stacking.points}, points).hi;
    start = refined(coarsened(points, stacking.patch), stacking.patch).hi[last];
    if (start > kMostPointsPerAxis || shift[last] > kMostPointsPerAxis) {
      reject("the boxes of its refinements span more than the limit of ", kMostPointsPerAxis,
             " cells in all along ", "xyz"[last]);
    }
  }
  return stacking;
}

SparsePatches patches_for(const std::vector<BoxList>& cells, const Nodal& nodal,
                          const Stacking& stacking, Order order) {
  std::vector<Box> all;
  for (std::size_t r = 0; r < cells.size(); ++r) {
    std::vector<Box> boxes = occupied_patches(cells[r], r, nodal, stacking.patch);
    sort_along_curve(boxes, stacking.patch, order);
    const Index3 anchor = anchor_of(cells[r], r, stacking.patch);
    for (const Box& box : boxes) all.push_back(shifted(shifted(box, anchor), stacking.shifts[r]));
    if (all.size() > kMostListedBoxes) reject_patch_count(stacking.patch);
  }
  return {BoxList(std::move(all)),
          shifted(samples_on(cells[0].hull(), nodal), stacking.shifts[0]).hi};
}

}  // namespace wavepatch::detail
