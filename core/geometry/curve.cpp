#include "core/geometry/curve.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>
#include <utility>

#include "core/geometry/patch_grid.hpp"

namespace wavepatch::detail {
namespace {

std::uint64_t interleave(std::span<const std::uint32_t> coordinates, int bits) {
  std::uint64_t key = 0;
  for (int bit = bits - 1; bit >= 0; --bit) {
    for (const std::uint32_t coordinate : coordinates) key = key << 1 | (coordinate >> bit & 1);
  }
  return key;
}

/// J. Skilling, "Programming the Hilbert curve" (2004): undo each cell's reflections and axis
/// exchanges, and what is left is the Gray code of the distance along the curve.
std::uint64_t hilbert_key(std::span<std::uint32_t> coordinates, int bits) {
  for (int bit = bits - 1; bit > 0; --bit) {
    const std::uint32_t below = (1U << bit) - 1;
    for (std::uint32_t& coordinate : coordinates) {
      if ((coordinate >> bit & 1) != 0) {
        coordinates[0] ^= below;
      } else {
        const std::uint32_t differing = (coordinates[0] ^ coordinate) & below;
        coordinates[0] ^= differing;
        coordinate ^= differing;
      }
    }
  }
  std::uint64_t key = interleave(coordinates, bits);
  for (int shift = 1; shift < 64; shift *= 2) key ^= key >> shift;
  return key;
}

}  // namespace

std::vector<std::int32_t> curve_order(const Index3& counts, Order order) {
  std::vector<std::int32_t> patches(volume(counts));
  std::iota(patches.begin(), patches.end(), 0);
  // Axes with one patch are left out, so that a flat grid gets a true 2D curve.
  std::vector<int> axes;
  for (int axis = 2; axis >= 0; --axis) {
    if (counts[axis] > 1) axes.push_back(axis);
  }
  if (order == Order::row || axes.size() < 2) return patches;

  const auto longest = static_cast<std::uint64_t>(std::max({counts[0], counts[1], counts[2]}));
  const auto bits = static_cast<int>(std::bit_width(longest - 1));
  std::vector<std::pair<std::uint64_t, std::int32_t>> keyed;
  keyed.reserve(patches.size());
  std::vector<std::uint32_t> coordinates(axes.size());
  for_each_index({{}, counts}, [&](const Index3& at) {
    for (std::size_t i = 0; i < axes.size(); ++i) {
      coordinates[i] = static_cast<std::uint32_t>(at[axes[i]]);
    }
    const std::uint64_t key =
        order == Order::hilbert ? hilbert_key(coordinates, bits) : interleave(coordinates, bits);
    keyed.emplace_back(key, static_cast<std::int32_t>(keyed.size()));
  });
  std::sort(keyed.begin(), keyed.end());
  for (std::size_t i = 0; i < keyed.size(); ++i) patches[i] = keyed[i].second;
  return patches;
}

}  // namespace wavepatch::detail
