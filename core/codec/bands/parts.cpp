#include "core/codec/bands/parts.hpp"

#include <bit>

#include "core/geometry/patch_grid.hpp"

namespace wavepatch::detail::bands {

Layout::Layout(const Index3& level_size) : fine(level_size), coarse(size_at_level(fine, 1)) {
  // Takes what is written past a band's end, and keeps the bands in different sets of the cache.
  constexpr std::int64_t kGap = 10 * kStrip;
  const std::int64_t row = (coarse[0] + kStrip - 1) / kStrip * kStrip;
  strides = {1, row, row * coarse[1]};
  band_stride = strides[2] * coarse[2] + kGap;
  for (int axis = 1; axis < 3; ++axis) {
    if (fine[axis] > 1) margin = kTapsAfter * strides[axis];
  }
  margin += kStrip;
}

Index3 Layout::size_of_band(int band) const {
  Index3 size = coarse;
  for (int axis = 0; axis < 3; ++axis) {
    if (is_odd_along(band, axis)) size[axis] = fine[axis] / 2;
  }
  return size;
}

Box Part::within(const Box& box) const {
  Box own;
  for (int a = 0; a < 3; ++a) {
    own.lo[a] = (box.lo[a] - first[a] + step[a] - 1) / step[a];
    own.hi[a] = (box.hi[a] - first[a] + step[a] - 1) / step[a];
  }
  return own;
}

std::vector<Part> parts_of(const Layout& layout, const AxisOrder& order, std::uint8_t splits) {
  std::vector<Part> parts;
  parts.reserve(19);
  for (unsigned turn = 1; turn < 8; ++turn) {
    Part part{.axis = order[std::bit_width(turn) - 1]};
    for (int i = 0; i < 3; ++i) part.band |= static_cast<int>(turn >> i & 1) << order[i];
    const Box band{{}, layout.size_of_band(part.band)};
    if (band.empty()) continue;
    int halved = 0;
    for (int other = 0; other < 3; ++other) {
      if (is_odd_along(part.band, other) || (splits & split_flag(part.axis, other)) == 0) continue;
      halved |= 1 << other;
      part.step[other] = 2;
    }
    for (int parities = 0; parities < 8; ++parities) {
      if ((parities & ~halved) != 0) continue;
      part.first = {parities & 1, parities >> 1 & 1, parities >> 2};
      part.size = halved == 0 ? band.hi : part.within(band).hi;
      if (volume(part.size) > 0) parts.push_back(part);
    }
  }
  return parts;
}

int levels_in(const Index3& patch_size) {
  const auto longest = static_cast<std::uint64_t>(*std::ranges::max_element(patch_size));
  return static_cast<int>(std::bit_width(longest - 1));
}

}  // namespace wavepatch::detail::bands
