#pragma once

#include "wavepatch/types.hpp"

namespace wavepatch {

/// How far a sample may be from its true value. At most one of the two is above 0, and with neither
/// it is exact.
struct ErrorBound {
  double absolute = 0;
  /// A fraction of the range of the valid samples.
  double relative = 0;

  [[nodiscard]] bool is_exact() const { return absolute == 0 && relative == 0; }
  /// The largest error of a component whose valid samples have this range.
  [[nodiscard]] double tolerance_for(const Interval& range) const {
    if (relative == 0) return absolute;
    return finite(relative * (range.empty() ? 0 : finite(range.max - range.min)));
  }
  /// The bound to record when samples that already have an `inherited` error are stored.
  static double total(double inherited, double tolerance) { return finite(inherited + tolerance); }

  friend bool operator==(const ErrorBound&, const ErrorBound&) = default;

 private:
  static double finite(double value) { return std::min(value, std::numeric_limits<double>::max()); }
};

}  // namespace wavepatch
