#pragma once

#include <array>
#include <cmath>
#include <optional>

#include "core/codec/scan.hpp"
#include "wavepatch/support/sample.hpp"

namespace wavepatch::detail {

/// The few lowest and highest different values of a component, from which its valid range follows.
/// They do not depend on the order or the portions in which samples are taken in.
class Extremes {
 public:
  /// Takes in the samples, without NaN, infinities and the fill value. Of integers it finds only
  /// the range.
  void scan(Type type, const SampleRows& rows, const std::optional<SampleBits>& fill);
  void include(const Extremes& other);
  void include(double value);

  [[nodiscard]] Interval range() const { return {lowest_[0], -negated_highest_[0]}; }
  /// The range without markers for missing data, such as -9999 or 1e20. Values at its ends count as
  /// markers if the rest is not constant, and its range is more than ten times narrower.
  [[nodiscard]] Interval valid_range() const;
  /// Whether these few of the samples whose range is `whole` prove that it has no markers.
  [[nodiscard]] bool rule_out_markers(const Interval& whole) const;

 private:
  static constexpr int kMostMarkersPerEnd = 3;
  /// Rising, and padded with infinity.
  using Lowest = std::array<double, kMostMarkersPerEnd + 1>;

  Lowest lowest_{HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL};
  Lowest negated_highest_ = lowest_;
};

}  // namespace wavepatch::detail
