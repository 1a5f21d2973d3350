#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/codec/component.hpp"

namespace wavepatch::detail {

/// The promise that a lossy method keeps, in the stored type.
template <class T>
struct Bound {
  /// Errors must be strictly below this. Rounding is monotonic, so the exact error then is too.
  T tolerance;
  /// NaN, which equals nothing, where no fill value is declared.
  T fill;
  /// Samples at or beyond these come back exactly.
  T lowest;
  T highest;
  bool has_outliers;

  explicit Bound(const LossyInput& input)
      : tolerance(static_cast<T>(std::min<double>(input.tolerance, kLargest / 4))),
        fill(fill_of(input.shape)),
        lowest(static_cast<T>(input.range.min)),
        highest(static_cast<T>(input.range.max)),
        has_outliers(input.has_outliers) {
    if (tolerance > input.tolerance) tolerance = std::nextafter(tolerance, T{0});
  }

  static T fill_of(const PatchShape& shape) {
    return shape.fill ? from_bits<T>(*shape.fill) : std::numeric_limits<T>::quiet_NaN();
  }

  [[nodiscard]] bool is_regular(T value) const {
    return value >= lowest && value <= highest && value != fill;
  }
  [[nodiscard]] T largest_magnitude() const { return std::max(-lowest, highest); }

  /// Twice the tolerance, less a margin so that rounding seldom breaks the bound.
  [[nodiscard]] T quantiser_step() const {
    const T rounding = std::max(largest_magnitude(), 2 * tolerance) * kEpsilon;
    return 2 * (tolerance - std::min(rounding, tolerance / 8));
  }

  static constexpr T kLargest = std::numeric_limits<T>::max();
  static constexpr T kEpsilon = std::numeric_limits<T>::epsilon();
};

/// As the format defines it: NaN becomes `lowest`.
template <class T>
T clamped(T value, T lowest, T highest) {
  value = value > lowest ? value : lowest;
  return value < highest ? value : highest;
}

template <class Work>
auto with_float(Type type, const Work& work) {
  expect(is_float(type), "a lossy method is used on integers");
  return type == Type::float32 ? work(float{}) : work(double{});
}

}  // namespace wavepatch::detail
