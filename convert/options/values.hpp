#pragma once

#include <string_view>
#include <vector>

#include "wavepatch/convert/numbers.hpp"
#include "wavepatch/convert/request.hpp"

// The values of command-line options. Each parser throws an Error that quotes the text.
namespace wavepatch::convert {

inline bool parse_switch(std::string_view text) {
  if (text != "on" && text != "off") detail::reject(detail::quote(text), " is neither on nor off");
  return text == "on";
}

inline std::endian parse_endian(std::string_view text) {
  if (text != "big" && text != "little") {
    detail::reject(detail::quote(text), " is neither big nor little");
  }
  return text == "big" ? std::endian::big : std::endian::little;
}

inline std::vector<double> parse_point(std::string_view text) {
  std::vector<double> values;
  for (const std::string_view part : split(text, ',')) {
    // In "1,05", the 05 can only be the digits after a decimal comma.
    if (values.size() == 3 ||
        (!values.empty() && part.find_first_of("0123456789", 1) == 1 && part[0] == '0')) {
      detail::reject(detail::quote(text), " is not one to three numbers; write decimals with a ",
                     "point, as in 0.5,0.5,2");
    }
    values.push_back(parse_value<double>(part));
  }
  return values;
}

/// X0:X1,Y0:Y1 and perhaps ,Z0:Z1.
template <class T>
Ranges<T> parse_ranges(std::string_view text) {
  const std::vector<std::string_view> axes = split(text, ',');
  Ranges<T> ranges;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    const std::vector<std::string_view> ends = split(axes[axis], ':');
    if (axes.size() < 2 || axes.size() > 3 || ends.size() != 2) {
      detail::reject(detail::quote(text), " does not have the form X0:X1,Y0:Y1,Z0:Z1");
    }
    for (int end = 0; end < 2; ++end) {
      if (!detail::trimmed(ends[end]).empty()) ranges[axis][end] = parse_value<T>(ends[end]);
    }
    if (ranges[axis][1] && ranges[axis][0] > ranges[axis][1]) {
      detail::reject(detail::quote(axes[axis]), " ends before it starts");
    }
  }
  return ranges;
}

}  // namespace wavepatch::convert
