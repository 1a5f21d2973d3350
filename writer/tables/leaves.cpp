#include "writer/tables/leaves.hpp"

#include <numeric>

#include "writer/tables/positions.hpp"
#include "writer/tables/records.hpp"

namespace wavepatch::detail {
namespace {

/// A box query reads whole leaves, and each has entries in the index.
constexpr std::int64_t kLeafSize = 4096;
constexpr std::int64_t kSampleEvery = 64;
/// Leaves had better be compact than even.
constexpr double kLeafSlack = 0.25;

}  // namespace

void Leaves::adopt(std::vector<std::int64_t> sizes) {
  sizes_ = std::move(sizes);
  starts_.assign(sizes_.size() + 1, 0);
  std::partial_sum(sizes_.begin(), sizes_.end(), starts_.begin() + 1);
  auto* order = order_.reserve<std::uint32_t>(starts_.back());
  std::iota(order, order + starts_.back(), 0U);
}

void Leaves::arrange(const TableWork& work, const std::byte* records, std::int64_t count,
                     std::uint64_t seed) {
  Random random(seed);
  const std::vector<Segment> segments = segments_of(work, records, count);
  std::vector<SamplePoint> sample = sample_positions(work, segments, kSampleEvery, random);
  const SpaceTree tree =
      split_by_count(sample, static_cast<std::int32_t>((count - 1) / kLeafSize + 1), kLeafSlack);

  auto* cells = cells_.reserve_about<std::int32_t>(count);
  for (const Segment& segment : segments) {
    locate_rows(work, segment, tree, cells + segment.start);
  }
  std::vector<std::int64_t> ends(tree.cells());
  for (std::int64_t i = 0; i < count; ++i) ++ends[cells[i]];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), std::int64_t{0});
  auto* order = order_.reserve_about<std::uint32_t>(count);
  for (std::int64_t i = 0; i < count; ++i) order[ends[cells[i]]++] = i;

  sizes_.clear();
  starts_.clear();
  std::int64_t start = 0;
  for (const std::int64_t end : ends) {
    for (std::int64_t left = end - start; left > 1; --left) {
      std::swap(order[start + left - 1], order[start + random.below(left)]);
    }
    // No plane parts rows that are at one place.
    for (; start < end; start += sizes_.back()) {
      starts_.push_back(start);
      sizes_.push_back(end - start > 2 * kLeafSize ? kLeafSize : end - start);
    }
  }
}

}  // namespace wavepatch::detail
