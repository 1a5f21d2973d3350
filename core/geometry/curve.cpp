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

Curve::Curve(const Index3& counts, Order order) : counts_(counts), order_(order) {
  for (int axis = 2; axis >= 0; --axis) {
    if (counts[axis] > 1) whole_.axes[dimensions_++] = axis;
  }
  if (dimensions_ < 2) order_ = Order::row;
  const auto longest = static_cast<std::uint64_t>(std::ranges::max(counts));
  whole_.bits = static_cast<int>(std::bit_width(longest - 1));
}

/// One turn of untangle(), backwards.
Curve::Cube Curve::child(const Cube& cube, int digit) const {
  const bool is_hilbert = order_ == Order::hilbert;
  const int code = is_hilbert ? digit ^ digit >> 1 ^ cube.parity << (dimensions_ - 1) : digit;
  Cube inner{cube.corner, cube.bits - 1, cube.axes, cube.flips, digit & 1};
  for (int i = 0; i < dimensions_; ++i) {
    const int bit = code >> (dimensions_ - 1 - i) & 1;
    inner.corner[cube.axes[i]] += std::int64_t{bit ^ cube.flips[i]} << inner.bits;
    if (!is_hilbert) continue;
    if (bit != 0) {
      inner.flips[0] ^= 1;
    } else {
      std::swap(inner.axes[0], inner.axes[i]);
      std::swap(inner.flips[0], inner.flips[i]);
    }
  }
  return inner;
}

Box Curve::positions_in(const Cube& cube) const {
  Box box{cube.corner, {}};
  for (int axis = 0; axis < 3; ++axis) {
    box.hi[axis] =
        std::clamp(counts_[axis], box.lo[axis], box.lo[axis] + (std::int64_t{1} << cube.bits));
  }
  return box;
}

std::int64_t Curve::place_of(const Index3& position) const {
  if (order_ == Order::row)
    return position[0] + counts_[0] * (position[1] + counts_[1] * position[2]);
  const Box wanted{position, {position[0] + 1, position[1] + 1, position[2] + 1}};
  std::int64_t place = 0;
  Cube cube = whole_;
  for (int digit = 0; cube.bits > 0;) {
    const Cube inner = child(cube, digit++);
    if (const Box box = positions_in(inner); box.contains(wanted)) {
      cube = inner;
      digit = 0;
    } else {
      place += volume(box.size());
    }
  }
  return place;
}

/// Offers `visit` the positions of the cubes that lie between two places, which count from the
/// start of `cube`. It returns whether it has taken them; if not, it is offered their parts.
template <class Visit>
// NOLINTNEXTLINE(misc-no-recursion): it halves the cube.
void Curve::descend(const Cube& cube, std::int64_t first, std::int64_t end,
                    const Visit& visit) const {
  std::int64_t start = 0;
  for (int digit = 0; digit < 1 << dimensions_ && start < end; ++digit) {
    const Cube inner = child(cube, digit);
    const Box box = positions_in(inner);
    const std::int64_t next = start + volume(box.size());
    const bool is_inside = start >= first && next <= end;
    if (next > std::max(first, start) && !(is_inside && visit(box)))
      descend(inner, first - start, end - start, visit);
    start = next;
  }
}

std::vector<std::int32_t> Curve::patches(std::int64_t first, std::int64_t count) const {
  std::vector<std::int32_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  if (order_ == Order::row) return numbers;
  auto next = numbers.begin();
  descend(whole_, first, first + count, [&](const Box& box) {
    if (volume(box.size()) > 1) return false;
    *next++ =
        static_cast<std::int32_t>(box.lo[0] + counts_[0] * (box.lo[1] + counts_[1] * box.lo[2]));
    return true;
  });
  return numbers;
}

Box Curve::around(std::int64_t first, std::int64_t count) const {
  Box all;
  if (order_ != Order::row) {
    descend(whole_, first, first + count, [&](const Box& box) {
      all = hull(all, box);
      return true;
    });
    return all;
  }
  // A run that goes on into the next row or plane has both ends of the axes before.
  std::int64_t last = first + count - 1;
  for (int axis = 0; axis < 3; first /= counts_[axis], last /= counts_[axis++]) {
    const bool wraps = first / counts_[axis] != last / counts_[axis];
    all.lo[axis] = wraps ? 0 : first % counts_[axis];
    all.hi[axis] = wraps ? counts_[axis] : last % counts_[axis] + 1;
  }
  return all;
}

std::vector<std::int32_t> curve_order(const Index3& counts, Order order) {
  return Curve(counts, order).patches(0, volume(counts));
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
