#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "wavepatch/box.hpp"
#include "wavepatch/support/buffer.hpp"

// A patch grows from its first sample by passes. Each doubles the resolution along one axis, and
// up to three make a level.
namespace wavepatch::detail {

using AxisOrder = std::array<std::uint8_t, 3>;

/// Turns an array [outer][coarse][inner] into [outer][fine][inner] by adding the odd samples.
struct Pass {
  int level;
  int axis;
  std::int64_t outer;
  std::int64_t coarse;
  std::int64_t fine;
  std::int64_t inner;
  /// A slice of a pass may have only these of the coarse samples, and the odd ones after them.
  /// Then `outer` is 1 and `inner` is not.
  std::int64_t begin = 0;
  std::int64_t end = coarse;

  [[nodiscard]] std::int64_t odd() const { return fine - coarse; }
  [[nodiscard]] std::int64_t added() const {
    return outer * (std::min(end, odd()) - begin) * inner;
  }
  [[nodiscard]] std::int64_t samples_before() const { return outer * (end - begin) * inner; }
  [[nodiscard]] std::int64_t samples_after() const { return samples_before() + added(); }
};

/// Calls `visit` with consecutive parts of a pass that make whole rows, and about `most` samples.
template <class Visit>
void for_each_slice(const Pass& pass, std::int64_t most, const Visit& visit) {
  Pass slice = pass;
  if (const std::int64_t line = pass.fine * pass.inner; line <= most || pass.inner == 1) {
    const std::int64_t lines = std::max<std::int64_t>(most / line, 1);
    for (std::int64_t done = 0; done < pass.outer; done += lines) {
      slice.outer = std::min(lines, pass.outer - done);
      visit(slice);
    }
    return;
  }
  const std::int64_t pairs = std::max<std::int64_t>(most / (2 * pass.inner), 1);
  slice.outer = 1;
  for (std::int64_t o = 0; o < pass.outer; ++o) {
    for (slice.begin = 0; slice.begin < pass.coarse; slice.begin += pairs) {
      slice.end = std::min(slice.begin + pairs, pass.coarse);
      visit(slice);
    }
  }
}

/// The passes whose samples are stored with `level`. The base level also has all coarser ones.
std::vector<Pass> passes_of(const Index3& patch_size, int level, int base_level,
                            const AxisOrder& order);

std::int64_t samples_added(const std::vector<Pass>& passes);

/// The original samples at the end of every pass, made by undoing the passes from the finest.
class Pyramid {
 public:
  void build(const std::byte* samples, std::size_t sample_bytes, const Index3& size,
             const AxisOrder& order);
  /// The array after `passes_done` passes; after none, it is the first sample alone.
  template <class T = std::byte>
  [[nodiscard]] const T* after(std::size_t passes_done) const {
    return reinterpret_cast<const T*>(stages_[passes_done]);
  }

 private:
  std::vector<Buffer> buffers_;
  std::vector<const std::byte*> stages_;
};

/// Axes by falling cost, so that the axis that predicts best adds half of the samples.
AxisOrder order_by_cost(const std::array<double, 3>& costs);
/// One of six, as stored.
std::uint8_t order_code(const AxisOrder& order);
AxisOrder order_from_code(std::uint8_t code);

/// The same few well-spread places every time, for judging predictors without reading a whole
/// patch: offsets of samples that a pass of `level` along `axis` predicts from four neighbours.
/// `reach` is set to the offset between such a sample and its nearest neighbours.
std::vector<std::int64_t> probe_places(const Index3& size, int axis, int level, std::int64_t count,
                                       std::int64_t& reach);

}  // namespace wavepatch::detail
