#include "core/codec/passes.hpp"

#include <algorithm>
#include <bit>

#include "core/codec/word_kernels.hpp"
#include "core/geometry/patch_grid.hpp"
#include "wavepatch/support/bytes.hpp"
#include "wavepatch/support/strided_view.hpp"

namespace wavepatch::detail {
namespace {

constexpr std::array<AxisOrder, 6> kOrders{
    {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}};

}  // namespace

std::vector<Pass> passes_of(const Index3& patch_size, int level, int base_level,
                            const AxisOrder& order) {
  const std::uint64_t longest = std::max({patch_size[0], patch_size[1], patch_size[2]});
  const int first = level == base_level ? static_cast<int>(std::bit_width(longest)) : level;
  std::vector<Pass> passes;
  for (int k = first; k >= level; --k) {
    Index3 size = size_at_level(patch_size, k + 1);
    for (const int axis : order) {
      Pass pass{k, axis, 1, size[axis], size_at_level(patch_size, k)[axis], 1};
      for (int other = 0; other < axis; ++other) pass.inner *= size[other];
      for (int other = axis + 1; other < 3; ++other) pass.outer *= size[other];
      size[axis] = pass.fine;
      if (pass.odd() > 0) passes.push_back(pass);
    }
  }
  return passes;
}

std::int64_t samples_added(const std::vector<Pass>& passes) {
  std::int64_t count = 0;
  for (const Pass& pass : passes) count += pass.added();
  return count;
}

void Pyramid::build(const std::byte* samples, std::size_t sample_bytes, const Index3& size,
                    const AxisOrder& order) {
  const std::vector<Pass> passes = passes_of(size, 0, 0, order);
  if (buffers_.size() < passes.size()) buffers_.resize(passes.size());
  stages_.assign(passes.size() + 1, samples);
  for (std::size_t i = passes.size(); i-- > 0;) {
    std::byte* coarse =
        buffers_[passes.size() - 1 - i].reserve(passes[i].samples_before() * sample_bytes);
    keep_even(passes[i], after(i + 1), coarse, sample_bytes);
    stages_[i] = coarse;
  }
}

AxisOrder order_by_cost(const std::array<double, 3>& costs) {
  AxisOrder order{0, 1, 2};
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return costs[a] > costs[b]; });
  return order;
}

std::uint8_t order_code(const AxisOrder& order) {
  return std::find(kOrders.begin(), kOrders.end(), order) - kOrders.begin();
}

AxisOrder order_from_code(std::uint8_t code) {
  expect(code < kOrders.size(), "invalid order of axes");
  return kOrders[code];
}

std::vector<std::int64_t> probe_places(const Index3& size, int axis, int level, std::int64_t count,
                                       std::int64_t& reach) {
  const Index3 strides = packed_strides(size, 1);
  reach = strides[axis] << level;
  Index3 choices = size_at_level(size, level);
  choices[axis] -= 6;
  if (choices[axis] <= 0) return {};
  // Steps of irrational size, modulo 1, fill a cube evenly.
  constexpr std::array<std::uint32_t, 3> kSteps{0xd1b54a32, 0xabc98388, 0x8cb92ba7};
  std::vector<std::int64_t> places(count, 3 * reach);
  for (std::uint32_t i = 0; i < count; ++i) {
    for (int a = 0; a < 3; ++a) {
      const std::uint32_t fraction = (i + 1) * kSteps[a];
      places[i] += (fraction * choices[a] >> 32) * (strides[a] << level);
    }
  }
  return places;
}

}  // namespace wavepatch::detail
