#pragma once

#include "core/codec/bands/level.hpp"

namespace wavepatch::detail::bands {

/// The two axes other than `axis`, in rising order.
constexpr std::array<int, 2> other_axes(int axis) {
  return {axis == 0 ? 1 : 0, axis == 2 ? 1 : 2};
}

/// The arrays that a part is predicted from. Each is indexed as the part's band is.
template <class Word>
struct Neighbours {
  Neighbours(const Level& level, const Part& part)
      : along(level.points_of<Word>(part.band ^ (1 << part.axis))) {
    for (int i = 0; i < 2; ++i) {
      const int other = other_axes(part.axis)[i];
      const std::int64_t stride = part.looks_across(other) ? level.layout.strides[other] : 0;
      const bool in_other_band = is_odd_along(part.band, other);
      const Word* details = level.details_of<Word>(part.band & ~(1 << other), part.axis);
      before[i] = in_other_band ? details : details - stride;
      after[i] = details + stride;
    }
  }

  /// The nearest earlier point along the part's axis.
  const Word* along;
  /// The details on either side along each other axis. The last sample may have none after it.
  std::array<const Word*, 2> before{};
  std::array<const Word*, 2> after{};
};

}  // namespace wavepatch::detail::bands
