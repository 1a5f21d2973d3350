#pragma once

#include <nlohmann/json.hpp>
#include <numbers>
#include <set>
#include <string>

#include "wavepatch/reader.hpp"
#include "wavepatch/support/rotation.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::convert {

/// What a conversion has written, for programs and for people.
struct Summary {
  nlohmann::ordered_json json;
  std::string text;
  /// Of all ranks. The formats leave these two to run().
  ReadStatistics read{};
  std::set<std::string> warnings{};
};

/// The sizes of several steps together.
struct Totals {
  std::uint64_t raw_bytes = 0;
  std::uint64_t stored_bytes = 0;
  std::int64_t files = 0;

  void add(std::uint64_t raw, std::uint64_t stored, std::uint64_t more_files) {
    raw_bytes += raw;
    stored_bytes += stored;
    files += static_cast<std::int64_t>(more_files);
  }
  [[nodiscard]] std::string text() const {
    const auto raw = static_cast<double>(raw_bytes);
    const auto stored = static_cast<double>(stored_bytes);
    return detail::concat(", ", detail::byte_size(raw), " to ", detail::byte_size(stored), " (",
                          detail::significant(raw / stored, 3), "x) in ",
                          detail::counted(files, "file"));
  }
};

/// Such as "0:1,0:2.5,0:0", in world coordinates.
inline std::string describe_bounds(std::span<const Interval> bounds) {
  using namespace detail;
  std::string text;
  for (const Interval& side : bounds)
    text +=
        concat(text.empty() ? "" : ",", significant(side.min, 7), ':', significant(side.max, 7));
  return text;
}

inline std::string describe_bounds(const Geometry& grid) {
  const std::array<Interval, 3> bounds = detail::bounds_of(grid);
  return describe_bounds(std::span(bounds).first(grid.is_rotated() ? 3 : grid.dimensions));
}

/// Such as "within 0.01" or "lossless".
inline std::string describe_bound(const FieldInfo& field) {
  double largest = *std::max_element(field.tolerance.begin(), field.tolerance.end());
  if (field.meaning == Meaning::complex) largest *= std::numbers::sqrt2;
  if (largest > 0 && field.pointwise_tolerance > 0)
    return "within " + detail::significant(100 * field.pointwise_tolerance, 4) + "% of each value";
  return largest > 0 ? "within " + detail::significant(largest, 4) : "lossless";
}

}  // namespace wavepatch::convert
