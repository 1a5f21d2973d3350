#pragma once

#include <cmath>
#include <string_view>
#include <vector>

#include "wavepatch/step_range.hpp"
#include "wavepatch/support/text.hpp"

// Numbers in options and in the headers of files. Each parser throws an Error that quotes the text.
namespace wavepatch::convert {

/// The end of a message about text that is not the numbers that were expected.
inline const char* comma_advice(std::string_view text) {
  return text.find(',') == std::string_view::npos
             ? ""
             : "; write decimals with a point, and put white space between numbers";
}

template <class T>
T parse_value(std::string_view text) {
  const std::optional<T> number = detail::parse_number<T>(detail::trimmed(text));
  if (!number || !std::isfinite(static_cast<double>(*number))) {
    detail::reject(detail::quote(text), " is not a ", std::is_integral_v<T> ? "whole" : "finite",
                   " number",
                   text.find(',') == std::string_view::npos ? "" : "; write it without a comma");
  }
  return *number;
}

template <class T>
T parse_at_least(std::string_view text, T lowest) {
  const T value = parse_value<T>(text);
  if (value < lowest) detail::reject("it must be ", lowest, " or more, not ", text);
  return value;
}

inline std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start <= text.size(); start += parts.back().size() + 1) {
    parts.push_back(text.substr(start, text.find(separator, start) - start));
  }
  return parts;
}

/// FIRST:LAST or FIRST:LAST:STRIDE, where each may be left out.
inline StepRange parse_steps(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ':');
  if (parts.size() < 2 || parts.size() > 3)
    detail::reject(detail::quote(text), " does not have the form FIRST:LAST[:STRIDE]");
  const auto has = [&](std::size_t i) {
    return i < parts.size() && !detail::trimmed(parts[i]).empty();
  };
  StepRange range;
  if (has(0)) range.first = parse_value<std::int64_t>(parts[0]);
  if (has(1)) range.last = parse_value<std::int64_t>(parts[1]);
  if (has(2)) range.stride = parse_at_least<std::int64_t>(parts[2], 1);
  if (range.first.value_or(0) > range.last)
    detail::reject(detail::quote(text), " ends before it starts");
  return range;
}

}  // namespace wavepatch::convert
