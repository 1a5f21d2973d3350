#include "core/codec/extremes.hpp"

#include <algorithm>
#include <span>

namespace wavepatch::detail {
namespace {

void keep_if_among_lowest(double value, std::span<double> lowest) {
  const auto place = std::ranges::lower_bound(lowest, value);
  if (place == lowest.end() || *place == value) return;
  std::shift_right(place, lowest.end(), 1);
  *place = value;
}

/// The whole width may overflow.
double half_width(const Interval& range) {
  return range.max / 2 - range.min / 2;
}

}  // namespace

void Extremes::include(double value) {
  keep_if_among_lowest(value, lowest_);
  keep_if_among_lowest(-value, negated_highest_);
}

void Extremes::include(const Extremes& other) {
  for (const double value : other.lowest_) keep_if_among_lowest(value, lowest_);
  for (const double value : other.negated_highest_) keep_if_among_lowest(value, negated_highest_);
}

void Extremes::scan(Type type, const SampleRows& rows, const std::optional<SampleBits>& fill) {
  // A block that has new extremes is scanned again, from the nearest cache, for the next ones.
  const auto width = static_cast<std::int64_t>(size_of(type));
  const std::int64_t length = std::clamp<std::int64_t>(rows.length, 1, (16 << 10) / width);
  const std::int64_t count = (16 << 10) / width / length;
  for (std::int64_t row = 0; row < rows.count; row += count) {
    for (std::int64_t first = 0; first < rows.length; first += length) {
      const SampleRows block{rows.first + row * rows.stride + first * width,
                             std::min(length, rows.length - first),
                             std::min(count, rows.count - row), rows.stride};
      Interval found{-HUGE_VAL, HUGE_VAL};
      do {
        found = scan_range_inside(type, block, fill, found);
        if (found.empty()) break;
        include(found.min);
        include(found.max);
      } while (is_float(type) && found.min < found.max &&
               (found.min < lowest_.back() || -found.max < negated_highest_.back()));
    }
  }
}

bool Extremes::rule_out_markers(const Interval& whole) const {
  return half_width({lowest_.back(), -negated_highest_.back()}) >= half_width(whole) / 10;
}

Interval Extremes::valid_range() const {
  Interval valid = range();
  // Markers may stand at both ends, or side by side, so that leaving out only one gains little.
  for (int markers = 1; markers <= 2 * kMostMarkersPerEnd; ++markers) {
    for (int low = 0; low <= std::min(markers, kMostMarkersPerEnd); ++low) {
      if (markers - low > kMostMarkersPerEnd) continue;
      const Interval rest{lowest_[low], -negated_highest_[markers - low]};
      if (rest.min < rest.max && rest.min >= valid.min && rest.max <= valid.max &&
          half_width(rest) < half_width(valid) / 10) {
        valid = rest;
      }
    }
  }
  return valid;
}

}  // namespace wavepatch::detail
