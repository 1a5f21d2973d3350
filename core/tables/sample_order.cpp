#include "core/tables/sample_order.hpp"

#include <algorithm>
#include <numeric>

namespace wavepatch::detail {
namespace {

/// The share of the first half of the parts. `sums` has the running total before each part, and
/// after the last.
std::int64_t lower_share(std::int64_t wanted, std::span<const std::int64_t> sums) {
  __extension__ using Wide = __int128;
  const std::int64_t all = sums.back() - sums.front();
  const std::int64_t lower = sums[(sums.size() - 1) / 2] - sums.front();
  return static_cast<std::int64_t>((Wide{wanted} * lower + all / 2) / all);
}

std::vector<std::int64_t> running_totals(std::span<const std::int64_t> sizes) {
  std::vector<std::int64_t> sums(sizes.size() + 1);
  std::partial_sum(sizes.begin(), sizes.end(), sums.begin() + 1);
  return sums;
}

// NOLINTNEXTLINE(misc-no-recursion): it halves the parts.
void halve(std::int64_t wanted, std::span<const std::int64_t> sums, std::int64_t* shares) {
  if (wanted == 0) return;
  if (sums.size() == 2) {
    *shares = wanted;
    return;
  }
  const std::size_t half = (sums.size() - 1) / 2;
  const std::int64_t lower = lower_share(wanted, sums);
  halve(lower, sums.first(half + 1), shares);
  halve(wanted - lower, sums.subspan(half), shares + half);
}

}  // namespace

std::vector<std::int64_t> share_out(std::int64_t wanted, std::span<const std::int64_t> sizes) {
  const std::vector<std::int64_t> sums = running_totals(sizes);
  std::vector<std::int64_t> shares(sizes.size());
  halve(std::min(wanted, sums.back()), sums, shares.data());
  return shares;
}

std::vector<std::int32_t> parts_in_order(std::int64_t wanted, std::span<const std::int64_t> sizes) {
  const std::vector<std::int64_t> totals = running_totals(sizes);
  std::vector<std::int32_t> parts(std::min(wanted, totals.back()));
  for (std::int64_t i = 0; i < std::ssize(parts); ++i) {
    std::span<const std::int64_t> sums = totals;
    // A row is in the half whose share it makes grow.
    for (std::int64_t before = i; sums.size() > 2;) {
      const std::size_t half = (sums.size() - 1) / 2;
      const std::int64_t lower = lower_share(before, sums);
      const bool is_lower = lower_share(before + 1, sums) > lower;
      before = is_lower ? lower : before - lower;
      sums = is_lower ? sums.first(half + 1) : sums.subspan(half);
    }
    parts[i] = static_cast<std::int32_t>(sums.data() - totals.data());
  }
  return parts;
}

std::vector<ChunkShape> chunk_shapes(std::span<const std::int64_t> leaves) {
  std::vector<ChunkShape> chunks;
  for (int tier = 0; tier < kTiers; ++tier) {
    const std::int64_t joined = std::max(256 >> tier, 1);
    for (std::int64_t leaf = 0; leaf < std::ssize(leaves); ++leaf) {
      if (leaf % joined == 0) chunks.push_back({tier, leaf});
      chunks.back().end_leaf = leaf + 1;
      chunks.back().count += slice_of(tier, leaves[leaf]).count();
    }
  }
  return chunks;
}

}  // namespace wavepatch::detail
