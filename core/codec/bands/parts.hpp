#pragma once

#include <vector>

#include "core/codec/passes.hpp"

// The samples of a level fall into eight bands, by the axes along which their index is odd: x
// counts 1, y 2 and z 4. Band 0 is the level above, and the others are coded in parts.
namespace wavepatch::detail::bands {

/// Rows are coded in strips of this many samples, whatever the width of the processor's vectors.
constexpr std::int64_t kStrip = 16;
/// How many samples before and after the nearest earlier one take part in a prediction.
constexpr std::int64_t kTapsBefore = 2;
constexpr std::int64_t kTapsAfter = 3;

inline bool is_odd_along(int band, int axis) {
  return (band >> axis & 1) != 0;
}

/// Where the bands of a level lie in memory, in words. All have the rows of band 0, padded to whole
/// strips, and what lies around them may be read.
struct Layout {
  explicit Layout(const Index3& level_size);

  [[nodiscard]] Index3 size_of_band(int band) const;
  [[nodiscard]] std::int64_t start_of(int band) const { return margin + band * band_stride; }
  [[nodiscard]] std::int64_t words(int bands) const { return start_of(bands) + margin; }

  Index3 fine;
  Index3 coarse;
  Index3 strides;
  std::int64_t band_stride;
  std::int64_t margin = 0;
};

/// A band, or those of its samples whose index in it has one parity along some axes.
struct Part {
  int band = 0;
  /// The axis along which it is predicted from the band before it.
  int axis = 0;
  /// In the band's indices.
  Index3 first{};
  Index3 step{1, 1, 1};
  Index3 size{};

  /// The same for every size of level, and below kPartNumbers.
  [[nodiscard]] int number() const {
    return 8 * band + static_cast<int>(first[0] + 2 * first[1] + 4 * first[2]);
  }
  /// Whether the details on both sides along another axis are known before it is coded.
  [[nodiscard]] bool looks_across(int other) const {
    return is_odd_along(band, other) || first[other] == 1;
  }
  /// Its samples in a box of its band, in its own indices.
  [[nodiscard]] Box within(const Box& box) const;
};
constexpr int kPartNumbers = 64;

/// The bit that splits the bands which are predicted along `axis` across the axis `other`.
inline std::uint8_t split_flag(int axis, int other) {
  return 1 << (2 * axis + other - (other > axis ? 1 : 0));
}

/// In the order of coding, without empty ones.
std::vector<Part> parts_of(const Layout& layout, const AxisOrder& order, std::uint8_t splits);

/// The number of levels below the one that has a single sample.
int levels_in(const Index3& patch_size);

/// Strips that lie above each other, in the band's indices.
struct Column {
  std::int64_t x;
  std::int64_t first_y;
  std::int64_t z;
  std::int64_t length;
  std::int64_t rows;
};

/// Visits a part in the order of its residuals, which keeps the blocks of the entropy coder compact
/// in space. `width` is the band's.
template <class Visit>
[[gnu::always_inline]] inline void for_each_column(const Part& part, std::int64_t width,
                                                   const Visit& visit) {
  constexpr std::int64_t kMostRows = 32;
  for (std::int64_t plane = 0; plane < part.size[2]; ++plane) {
    for (std::int64_t row = 0; row < part.size[1]; row += kMostRows) {
      for (std::int64_t x = 0; x < width; x += kStrip) {
        visit(Column{x, part.first[1] + row * part.step[1], part.first[2] + plane * part.step[2],
                     std::min(kStrip, width - x), std::min(kMostRows, part.size[1] - row)});
      }
    }
  }
}

}  // namespace wavepatch::detail::bands
