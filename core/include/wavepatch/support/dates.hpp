#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Times as the CF conventions count them, in units such as "days since 1950-01-01".
namespace wavepatch::detail {

bool counts_dates(std::string_view units);
/// The same for all names of one calendar.
std::string calendar_name(std::string_view calendar);

/// Of a text such as "2005-08-28_12:00:00", in the proleptic Gregorian calendar.
std::optional<double> seconds_since_1970(std::string_view date);

/// From one way to count dates to another.
struct TimeShift {
  /// Throws if they differ, and either is not understood.
  static TimeShift between(const std::string& from, const std::string& to,
                           std::string_view calendar);

  [[nodiscard]] long double applied(long double time) const {
    return (time * unit + origin) / to_unit;
  }
  [[nodiscard]] bool is_none() const { return unit == to_unit && origin == 0; }
  [[nodiscard]] bool keeps_whole_numbers() const;

  // In nanoseconds.
  long double unit = 1;
  long double origin = 0;
  long double to_unit = 1;
};

/// They count from the origin of the first, in the longest unit that keeps whole numbers whole.
std::string common_units(const std::vector<std::string>& all, std::string_view calendar);

}  // namespace wavepatch::detail
