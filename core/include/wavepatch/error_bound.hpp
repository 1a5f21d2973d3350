#pragma once

#include "wavepatch/types.hpp"

namespace wavepatch {

/// How far a sample may be from its true value. At most one of the three is above 0, and with none
/// it is exact.
struct ErrorBound {
  double absolute = 0;
  /// A fraction of the range of the valid samples.
  double relative = 0;
  /// A fraction of the sample's own magnitude.
  double pointwise = 0;

  [[nodiscard]] bool is_exact() const { return *this == ErrorBound(); }
  /// The largest error of a component whose valid samples have this range.
  [[nodiscard]] double tolerance_for(const Interval& range) const {
    if (pointwise > 0 && !range.empty()) {
      // The product may round to 0, which would claim that the samples are exact.
      const double largest = std::max(-range.min, range.max);
      return std::max(pointwise * largest, std::min(largest, kSmallest));
    }
    if (relative == 0) return absolute;
    return finite(relative * (range.empty() ? 0 : finite(range.max - range.min)));
  }
  /// The bound to record when samples that already have an `inherited` error are stored.
  static double total(double inherited, double tolerance) { return finite(inherited + tolerance); }

  friend bool operator==(const ErrorBound&, const ErrorBound&) = default;

 private:
  static constexpr double kSmallest = std::numeric_limits<double>::denorm_min();

  static double finite(double value) { return std::min(value, std::numeric_limits<double>::max()); }
};

}  // namespace wavepatch
