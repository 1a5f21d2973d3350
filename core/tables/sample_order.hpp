#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

// The level-of-detail order. A file's rows lie in leaves, which are small boxes, and are
// shuffled within each. A sample takes the first few of every leaf.
namespace wavepatch::detail {

constexpr std::int64_t kLargestLeaf = 1 << 16;

/// How many of the first `wanted` rows each part has, given the parts' sizes. The shares are
/// in proportion, add up to `wanted` (or to all), and never fall as it grows.
std::vector<std::int64_t> share_out(std::int64_t wanted, std::span<const std::int64_t> sizes);

/// For each of the first `wanted` rows in turn, the part that it is from.
std::vector<std::int32_t> parts_in_order(std::int64_t wanted, std::span<const std::int64_t> sizes);

/// Consecutive rows of a leaf.
struct Slice {
  std::int64_t first = 0;
  std::int64_t end = 0;

  [[nodiscard]] std::int64_t count() const { return end - first; }
};

/// A tier ends at this fraction of each leaf. 10%, 1% and 0.1% lie just short of an end.
constexpr std::array<std::int64_t, 12> kTierDivisors{4000, 2000, 900, 400, 200, 90,
                                                     40,   20,   9,   4,   2,   1};
constexpr int kTiers = kTierDivisors.size();

inline Slice slice_of(int tier, std::int64_t leaf_size) {
  const auto end_of = [&](int t) { return (leaf_size + kTierDivisors[t] - 1) / kTierDivisors[t]; };
  return {tier == 0 ? 0 : end_of(tier - 1), end_of(tier)};
}

/// One tier of consecutive leaves. Coarse tiers join many, so that no chunk is tiny.
struct ChunkShape {
  int tier = 0;
  std::int64_t first_leaf = 0;
  std::int64_t end_leaf = 0;
  std::int64_t count = 0;
};

/// The chunks that each field has in a file with leaves of these sizes, from coarse to fine.
std::vector<ChunkShape> chunk_shapes(std::span<const std::int64_t> leaves);

}  // namespace wavepatch::detail
