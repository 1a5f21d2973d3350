#pragma once

#include <cmath>
#include <vector>

#include "wavepatch/info.hpp"
#include "wavepatch/measure/errors.hpp"

namespace wavepatch::measure {

/// Sums over the slopes between neighbouring samples.
struct SlopeSums {
  double weight = 0;
  double squares = 0;
  double error_squares = 0;
  double largest_error = 0;

  /// It does not count if the error is NaN.
  void add(double slope, double error) {
    if (std::isnan(error)) return;
    weight += 1;
    squares += slope * slope;
    error_squares += error * error;
    largest_error = std::max(largest_error, std::abs(error));
  }
  void add(const SlopeSums& other, double times);
};

/// Sums over the values that are neither missing nor hidden.
struct ValueSums {
  std::int64_t count = 0;
  std::int64_t zeros_changed = 0;
  double weight = 0;
  double squares = 0;
  double largest = 0;
  double pointwise_weight = 0;
  double pointwise = 0;
  double largest_pointwise = 0;

  /// Of magnitudes. It does not count if the error is NaN.
  void add(double value, double error) {
    if (std::isnan(error)) return;
    ++count;
    weight += 1;
    squares += error * error;
    largest = std::max(largest, error);
    if (value == 0) {
      zeros_changed += error > 0 ? 1 : 0;
      return;
    }
    pointwise_weight += 1;
    pointwise += error / value;
    largest_pointwise = std::max(largest_pointwise, error / value);
  }
  void add(const ValueSums& other, double times);
};

/// A value that is not what the original has.
struct Offence {
  int layer = 0;
  Index3 index{};
  int component = 0;
  std::string original;
  std::string other;
};

/// What Errors are made of. Those of several parts add up.
struct Tally {
  ValueSums values{};
  SlopeSums slopes{};
  /// Of the original, by component.
  std::vector<Interval> ranges{};
  std::int64_t missing = 0;
  std::int64_t hidden = 0;
  std::int64_t beyond_bound = 0;
  /// Beyond the bound by no more than rounding.
  std::int64_t rounded = 0;
  std::int64_t mismatched = 0;
  std::optional<Offence> first_beyond_bound{};
  std::optional<Offence> first_mismatched{};

  /// With `times`, the other stands for so many parts like it. Its offences are not taken.
  void add(const Tally& other, double times = 1);
  [[nodiscard]] Errors errors() const;
};

/// The sum of what the two record, by component.
std::vector<double> joint_bounds(const FieldInfo& first, const FieldInfo& second);

/// That of one side if the other is exact, and else 0.
double joint_pointwise_bound(const FieldInfo& first, const FieldInfo& second);

/// The largest error that these bounds of the components allow.
double overall_bound(const std::vector<double>& bounds, Meaning meaning);

}  // namespace wavepatch::measure
