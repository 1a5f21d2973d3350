#include "core/codec/destination.hpp"

#include <algorithm>
#include <cstring>

#include "wavepatch/support/boxes.hpp"

namespace wavepatch::detail {

std::optional<Destination::Rows> Destination::packed_rows() const {
  const Box box = wanted_.intersection(level_);
  if (box.empty() || view_.strides[0] != static_cast<std::int64_t>(sample_bytes_)) return {};
  return Rows{shifted(box, negated(level_.lo)), {view_.at(box.lo), {}, view_.strides}};
}

void Destination::copy(const std::byte* samples, std::int64_t first, std::int64_t count) const {
  const Index3 size = level_.size();
  const Index3 strides = packed_strides(size, sample_bytes_);
  for (std::int64_t row = first / size[0], end = row + count / size[0]; row < end;) {
    const Index3 corner{level_.lo[0], level_.lo[1] + row % size[1], level_.lo[2] + row / size[1]};
    const std::int64_t rows = std::min(end - row, level_.hi[1] - corner[1]);
    const std::int64_t planes = rows == size[1] ? (end - row) / rows : 1;
    const Box box{corner, {level_.hi[0], corner[1] + rows, corner[2] + planes}};
    copy_box({samples, corner, strides}, view_, box.intersection(wanted_), sample_bytes_);
    samples += rows * planes * strides[1];
    row += rows * planes;
  }
}

void Destination::fill(SampleBits value, std::int64_t first, std::int64_t count) const {
  const Index3 size = level_.size();
  // Runs are many and short, and a patch's counts are small enough for the quicker division.
  const std::uint32_t row = static_cast<std::uint32_t>(first) / static_cast<std::uint32_t>(size[0]);
  const std::uint32_t plane = row / static_cast<std::uint32_t>(size[1]);
  Index3 at{level_.lo[0] + first - row * size[0], level_.lo[1] + row - plane * size[1],
            level_.lo[2] + plane};
  with_width(sample_bytes_, [&]<class Word>(Word /*zero*/) {
    const auto word = static_cast<Word>(value);
    const std::int64_t stride = view_.strides[0];
    while (count > 0) {
      const std::int64_t end = std::min(at[0] + count, level_.hi[0]);
      count -= end - at[0];
      at[0] = std::max(at[0], wanted_.lo[0]);
      if (wanted_.contains({at, {at[0] + 1, at[1] + 1, at[2] + 1}})) {
        std::byte* target = view_.at(at);
        const std::int64_t length = std::min(end, wanted_.hi[0]) - at[0];
        if (stride == sizeof word) {
          for (std::int64_t x = 0; x < length; ++x) {
            std::memcpy(target + x * sizeof word, &word, sizeof word);
          }
        } else {
          for (std::int64_t x = 0; x < length; ++x) {
            std::memcpy(target + x * stride, &word, sizeof word);
          }
        }
      }
      at[0] = level_.lo[0];
      if (++at[1] == level_.hi[1]) at = {level_.lo[0], level_.lo[1], at[2] + 1};
    }
  });
}

}  // namespace wavepatch::detail
