#include "core/tables/sample_order.hpp"

#include <algorithm>
#include <numeric>

namespace wavepatch::detail {
namespace {

/// `sums` has the running total before each part, and after the last.
// NOLINTNEXTLINE(misc-no-recursion): it halves the parts.
void halve(std::int64_t wanted, std::span<const std::int64_t> sums, std::int64_t* shares) {
  if (wanted == 0) return;
  if (sums.size() == 2) {
    *shares = wanted;
    return;
  }
  __extension__ using Wide = __int128;
  const std::size_t half = (sums.size() - 1) / 2;
  const std::int64_t all = sums.back() - sums.front();
  const auto lower =
      static_cast<std::int64_t>((Wide{wanted} * (sums[half] - sums.front()) + all / 2) / all);
  halve(lower, sums.first(half + 1), shares);
  halve(wanted - lower, sums.subspan(half), shares + half);
}

}  // namespace

std::vector<std::int64_t> share_out(std::int64_t wanted, std::span<const std::int64_t> sizes) {
  std::vector<std::int64_t> sums(sizes.size() + 1);
  std::partial_sum(sizes.begin(), sizes.end(), sums.begin() + 1);
  std::vector<std::int64_t> shares(sizes.size());
  halve(std::min(wanted, sums.back()), sums, shares.data());
  return shares;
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
