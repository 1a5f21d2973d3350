#include "core/codec/extremes.hpp"

#include <algorithm>
#include <span>

#include "core/codec/scan.hpp"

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

void Extremes::scan(Type type, const std::byte* samples, std::int64_t count,
                    const std::optional<SampleBits>& fill) {
  // A block that has new extremes is scanned again, from the nearest cache, for the next ones.
  const std::size_t width = size_of(type);
  const auto block = static_cast<std::int64_t>((16 << 10) / width);
  for (std::int64_t first = 0; first < count; first += block) {
    Interval found{-HUGE_VAL, HUGE_VAL};
    do {
      found = scan_range_inside(type, samples + first * width, std::min(block, count - first), fill,
                                found);
      if (found.empty()) break;
      include(found.min);
      include(found.max);
    } while (is_float(type) && found.min < found.max &&
             (found.min < lowest_.back() || -found.max < negated_highest_.back()));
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
