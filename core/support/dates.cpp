#include "wavepatch/support/dates.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "wavepatch/support/boxes.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::detail {
namespace {

constexpr std::string_view kSince = " since ";

struct TimeUnit {
  /// The first is written. Each may also lack its final s.
  std::array<std::string_view, 4> names;
  long double nanoseconds;
};

constexpr std::array<TimeUnit, 7> kTimeUnits{{{{"days", "d"}, 86400e9L},
                                              {{"hours", "hrs", "h"}, 3600e9L},
                                              {{"minutes", "mins"}, 60e9L},
                                              {{"seconds", "secs", "s"}, 1e9L},
                                              {{"milliseconds", "msecs", "ms"}, 1e6L},
                                              {{"microseconds", "usecs", "us"}, 1e3L},
                                              {{"nanoseconds", "nsecs", "ns"}, 1}}};

/// From a start that is the calendar's own. Nothing for an unknown calendar.
std::optional<std::int64_t> day_number(const Index3& date, const std::string& calendar) {
  const auto [year, month, day] = date;
  if (calendar == "360_day") return 360 * year + 30 * month + day;
  // Years start in March here, so that a leap day is the last.
  const std::int64_t years = month < 3 ? year - 1 : year;
  const std::int64_t days = 365 * years + (153 * ((month + 9) % 12) + 2) / 5 + day;
  if (calendar == "noleap") return days;
  if (calendar == "all_leap") return days + years;
  const std::int64_t julian = days + floor_divide(years, 4);
  if (calendar == "julian" || (calendar == "standard" && date < Index3{1582, 10, 15}))
    return julian;
  if (calendar != "standard" && calendar != "proleptic_gregorian") return std::nullopt;
  return julian - floor_divide(years, 100) + floor_divide(years, 400) + 2;
}

class DateReader {
 public:
  explicit DateReader(std::string_view text) : rest_(trimmed(text)) {}

  /// In nanoseconds from the calendar's start, as days and the rest.
  std::optional<std::pair<std::int64_t, long double>> instant(const std::string& calendar) {
    const std::int64_t sign = take("-") ? -1 : 1;
    Index3 date{sign * whole(), 1, 1};
    for (int part = 1; part < 3 && take("-"); ++part) date[part] = whole();
    long double seconds = 0;
    if (take("Tt_ ") && skip_spaces() && has_digit()) {
      seconds = 3600.0L * whole();
      if (take(":_")) seconds += 60.0L * whole();
      if (take(":_")) seconds += whole();
    }
    long double nanoseconds = 0;
    if (take(".")) {
      for (long double place = 1e8; has_digit(); place /= 10, rest_.remove_prefix(1))
        nanoseconds += place * (rest_[0] - '0');
    }
    seconds -= zone();
    if (!is_valid_ || !rest_.empty() || date[1] < 1 || date[1] > 12) return std::nullopt;
    const std::optional<std::int64_t> days = day_number(date, calendar);
    if (!days) return std::nullopt;
    return std::pair(*days, seconds * 1e9L + nanoseconds);
  }

 private:
  [[nodiscard]] bool has_digit() const {
    return !rest_.empty() && rest_[0] >= '0' && rest_[0] <= '9';
  }
  bool take(std::string_view any_of) {
    if (rest_.empty() || any_of.find(rest_[0]) == std::string_view::npos) return false;
    rest_.remove_prefix(1);
    return true;
  }
  bool skip_spaces() {
    rest_ = trimmed(rest_);
    return !rest_.empty();
  }
  std::int64_t whole() {
    const std::size_t digits = std::min(rest_.find_first_not_of("0123456789"), rest_.size());
    // More digits are a date without hyphens.
    is_valid_ &= digits >= 1 && digits <= 7;
    const auto value = parse_number<int>(rest_.substr(0, digits)).value_or(0);
    rest_.remove_prefix(digits);
    return value;
  }
  /// The seconds by which it is ahead of UTC.
  std::int64_t zone() {
    skip_spaces();
    const std::string name = lower_case(rest_);
    if (name == "z" || name == "utc" || name == "gmt") rest_ = {};
    if (rest_.empty()) return 0;
    const std::int64_t sign = rest_[0] == '-' ? -60 : 60;
    take("+-");
    const bool is_joined = rest_.size() > 2 && rest_.find(':') == std::string_view::npos;
    const std::int64_t first = whole();
    if (is_joined) return sign * (first / 100 * 60 + first % 100);
    return sign * (60 * first + (take(":") ? whole() : 0));
  }

  std::string_view rest_;
  bool is_valid_ = true;
};

struct Clock {
  long double unit = 1;
  std::int64_t days = 0;
  long double nanoseconds = 0;
};

std::optional<Clock> parse_clock(const std::string& units, std::string_view calendar) {
  const std::string lower = lower_case(units);
  const std::size_t since = lower.find(kSince);
  if (since == std::string::npos) return std::nullopt;
  const std::string word(trimmed(std::string_view(lower).substr(0, since)));
  const auto origin = DateReader(std::string_view(lower).substr(since + kSince.size()))
                          .instant(calendar_name(calendar));
  for (const TimeUnit& unit : kTimeUnits) {
    const bool is_named = std::ranges::count(unit.names, word) > 0 ||
                          (word.size() > 1 && std::ranges::count(unit.names, word + 's') > 0);
    if (is_named && !word.empty() && origin)
      return Clock{unit.nanoseconds, origin->first, origin->second};
  }
  return std::nullopt;
}

}  // namespace

bool counts_dates(std::string_view units) {
  return lower_case(units).find(kSince) != std::string::npos;
}

std::string calendar_name(std::string_view calendar) {
  std::string name = lower_case(trimmed(calendar));
  if (name.empty() || name == "gregorian") return "standard";
  if (name == "365_day") return "noleap";
  if (name == "366_day") return "all_leap";
  return name;
}

std::optional<double> seconds_since_1970(std::string_view date) {
  if (std::ranges::count(date, '-') < 2) return std::nullopt;
  const std::string calendar = "proleptic_gregorian";
  const auto instant = DateReader(date).instant(calendar);
  if (!instant) return std::nullopt;
  const std::int64_t days = instant->first - day_number({1970, 1, 1}, calendar).value_or(0);
  return static_cast<double>(86400.0L * days + instant->second / 1e9L);
}

TimeShift TimeShift::between(const std::string& from, const std::string& to,
                             std::string_view calendar) {
  if (from == to) return {};
  const std::optional<Clock> source = parse_clock(from, calendar);
  const std::optional<Clock> target = parse_clock(to, calendar);
  if (!source || !target) reject("its units ", quote(from), " cannot be converted to ", quote(to));
  return {source->unit,
          86400e9L * (source->days - target->days) + source->nanoseconds - target->nanoseconds,
          target->unit};
}

bool TimeShift::keeps_whole_numbers() const {
  return std::fmod(unit, to_unit) == 0 && std::fmod(origin, to_unit) == 0;
}

std::string common_units(const std::vector<std::string>& all, std::string_view calendar) {
  const auto suits = [&](const std::string& target) {
    return std::ranges::all_of(all, [&](const std::string& units) {
      return TimeShift::between(units, target, calendar).keeps_whole_numbers();
    });
  };
  if (suits(all[0])) return all[0];
  const std::string origin = all[0].substr(lower_case(all[0]).find(kSince));
  for (const TimeUnit& unit : kTimeUnits) {
    if (suits(concat(unit.names[0], origin))) return concat(unit.names[0], origin);
  }
  return all[0];
}

}  // namespace wavepatch::detail
