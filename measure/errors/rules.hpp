#pragma once

#include <array>
#include <cmath>

#include "wavepatch/types.hpp"

namespace wavepatch::measure {

/// How far two ways to compute one value can be apart.
struct Rounding {
  double of_value = 0;
  /// Times the value's distance from `centre`.
  double of_distance = 0;
  double centre = 0;

  [[nodiscard]] double at(double value) const {
    if (of_value == 0 || !std::isfinite(value)) return 0;
    return of_value * std::abs(value) + of_distance * std::abs(value - centre);
  }
};

constexpr Interval kAllNumbers{-std::numeric_limits<double>::infinity(),
                               std::numeric_limits<double>::infinity()};

/// What decides whether two values agree, besides the bound. The original comes first.
struct Rules {
  Rounding rounding{};
  /// That side would say so if one of its numbers were a marker.
  std::array<bool, 2> declares_markers{};
  /// Readers take a value outside it for missing.
  std::array<Interval, 2> valid{kAllNumbers, kAllNumbers};
  /// If above 0, an error is also bounded by this fraction of the original's magnitude.
  double pointwise = 0;
};

}  // namespace wavepatch::measure
