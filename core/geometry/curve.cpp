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
void untangle(std::span<std::uint32_t> coordinates, int bits) {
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
}

std::uint64_t from_gray_code(std::uint64_t key) {
  for (int shift = 1; shift < 64; shift *= 2) key ^= key >> shift;
  return key;
}

std::uint64_t hilbert_key(std::span<std::uint32_t> coordinates, int bits) {
  untangle(coordinates, bits);
  return from_gray_code(interleave(coordinates, bits));
}

/// For coordinates of up to 32 bits, the higher and the lower half of the key.
std::pair<std::uint64_t, std::uint64_t> long_key(std::span<std::uint32_t> coordinates, int bits,
                                                 Order order) {
  if (order == Order::hilbert) untangle(coordinates, bits);
  const std::uint64_t low = interleave(coordinates, 16);
  for (std::uint32_t& coordinate : coordinates) coordinate >>= 16;
  const std::uint64_t high = interleave(coordinates, 16);
  if (order != Order::hilbert) return {high, low};
  const std::uint64_t upper = from_gray_code(high);
  return {upper, (upper & 1) != 0 ? ~from_gray_code(low) : from_gray_code(low)};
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

void sort_along_curve(std::span<Box> boxes, const Index3& patch, Order order) {
  Box around;
  for (const Box& box : boxes) around = hull(around, box);
  const Index3 counts = coarsened(around, patch).hi;
  std::vector<int> axes;
  for (int axis = 2; axis >= 0; --axis) {
    if (counts[axis] > 1) axes.push_back(axis);
  }
  const auto longest = static_cast<std::uint64_t>(std::ranges::max(counts));
  const auto bits = static_cast<int>(std::bit_width(longest - 1));
  std::vector<std::pair<std::pair<std::uint64_t, std::uint64_t>, Box>> keyed;
  keyed.reserve(boxes.size());
  std::vector<std::uint32_t> coordinates(axes.size());
  for (const Box& box : boxes) {
    const Index3 at = coarsened(box, patch).lo;
    for (std::size_t i = 0; i < axes.size(); ++i)
      coordinates[i] = static_cast<std::uint32_t>(at[axes[i]]);
    keyed.emplace_back(order == Order::row || axes.size() < 2
                           ? std::pair<std::uint64_t, std::uint64_t>(at[2] << 32 | at[1], at[0])
                           : long_key(coordinates, bits, order),
                       box);
  }
  std::ranges::sort(keyed, {}, [](const auto& entry) { return entry.first; });
  for (std::size_t i = 0; i < keyed.size(); ++i) boxes[i] = keyed[i].second;
}

}  // namespace wavepatch::detail
