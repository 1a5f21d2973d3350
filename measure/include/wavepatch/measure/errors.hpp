#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace wavepatch::measure {

/// How far a field is from its original. docs/tolerances.md defines the measures. They leave out
/// what is missing or hidden, and those that are undefined are empty.
struct Errors {
  std::int64_t values = 0;
  /// NaN, infinities and fill values.
  std::int64_t missing = 0;
  std::int64_t hidden = 0;
  /// Of the original's widest component.
  double range = 0;

  double largest = 0;
  double rms = 0;
  /// In dB.
  std::optional<double> psnr{};
  /// As fractions of each original value that is not 0.
  double largest_pointwise = 0;
  double mean_pointwise = 0;
  std::int64_t zeros_changed = 0;
  /// The RMS error of the slopes between neighbours, as a fraction of the RMS of the slopes.
  std::optional<double> gradient{};
  /// In the units of a slope.
  std::optional<double> largest_gradient{};
};

/// The blocks of a curvilinear mesh count as one.
struct FieldName {
  /// That of a MeshInfo, or "variable".
  std::string kind;
  std::string mesh;
  std::string field;

  friend bool operator==(const FieldName&, const FieldName&) = default;
};

/// Such as "field 'T' of the grid 'air'".
std::string describe(const FieldName& name);

}  // namespace wavepatch::measure
