#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

#include "core/util/sample.hpp"

namespace wavepatch::detail {

/// Moves values to multiples of a step. The result depends on the value and the tolerance alone, so
/// every rank knows where a particle will be read back, and how it was written changes no bit.
template <class T>
class Quantiser {
 public:
  Quantiser(double tolerance, const std::optional<SampleBits>& fill)
      : tolerance_(std::min<double>(tolerance, std::numeric_limits<T>::max() / 4)),
        // The margin keeps rounding from breaking the bound, except for very large values.
        step_(tolerance_ * (2 - 0x1p-7)),
        inverse_(1 / step_),
        fill_(fill ? from_bits<T>(*fill) : std::numeric_limits<T>::quiet_NaN()) {}

  [[nodiscard]] double step() const { return step_; }
  static T value_of(std::int64_t multiple, double step) {
    return static_cast<T>(static_cast<double>(multiple) * step);
  }

  /// Moves `value` and returns its multiple, or leaves it as it is.
  std::optional<std::int64_t> snap(T& value) const {
    constexpr double kRounder = 0x1.8p52;
    const double steps = value * inverse_;
    if (!(std::abs(steps) < 0x1p50)) return std::nullopt;
    const auto multiple = static_cast<std::int64_t>(steps + kRounder - kRounder);
    const T moved = value_of(multiple, step_);
    // Strictly below: rounding is monotonic, so the exact error then is too.
    const bool near = std::abs(static_cast<double>(moved) - value) < tolerance_;
    if (!near || value == fill_ || moved == fill_) return std::nullopt;
    value = moved;
    return multiple;
  }

 private:
  double tolerance_;
  double step_;
  double inverse_;
  T fill_;
};

}  // namespace wavepatch::detail
