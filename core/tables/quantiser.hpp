#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

#include "core/tables/column_codec.hpp"
#include "wavepatch/support/sample.hpp"

namespace wavepatch::detail {

/// The widest step, of at least `least_fraction` of twice the tolerance, that leaves few exceptions
/// near the ends of the coding's range and near its fill value.
double choose_step(const ColumnCoding& coding, double least_fraction);

/// Moves values to multiples of a step. The result depends on the value and the coding alone, so
/// every rank knows where a row will be read back, and how it was written changes no bit.
template <class T>
class Quantiser {
 public:
  explicit Quantiser(const ColumnCoding& coding)
      : tolerance_(coding.tolerance),
        step_(coding.step),
        inverse_(1 / step_),
        lowest_(static_cast<T>(coding.range.min)),
        highest_(static_cast<T>(coding.range.max)),
        fill_(coding.fill ? from_bits<T>(*coding.fill) : std::numeric_limits<T>::quiet_NaN()) {}

  [[nodiscard]] double step() const { return step_; }
  static T value_of(std::int64_t multiple, double step) {
    return static_cast<T>(static_cast<double>(multiple) * step);
  }

  /// Moves `value` and returns its multiple, or leaves it as it is.
  std::optional<std::int64_t> snap(T& value) const {
    constexpr double kRounder = 0x1.8p52;
    const double steps = value * inverse_;
    if (!(std::abs(steps) < 0x1p50) || value == fill_) return std::nullopt;
    auto multiple = static_cast<std::int64_t>(steps + kRounder - kRounder);
    T moved = value_of(multiple, step_);
    if (!is_allowed(moved)) {
      multiple += moved < value ? 1 : -1;
      moved = value_of(multiple, step_);
      if (!is_allowed(moved)) return std::nullopt;
    }
    // Strictly below: rounding is monotonic, so the exact error then is too.
    const bool near = std::abs(static_cast<double>(moved) - value) < tolerance_;
    const bool inside = value > lowest_ && value < highest_;
    if (inside ? !near : moved != value) return std::nullopt;
    value = moved;
    return multiple;
  }

 private:
  [[nodiscard]] bool is_allowed(T value) const {
    return value >= lowest_ && value <= highest_ && value != fill_;
  }

  double tolerance_;
  double step_;
  double inverse_;
  T lowest_;
  T highest_;
  T fill_;
};

}  // namespace wavepatch::detail
