#pragma once

#include <string_view>
#include <vector>

#include "wavepatch/support/text.hpp"

namespace wavepatch::idx {

/// The parts of `text` that are not empty, between any of the separators.
inline std::vector<std::string_view> words_of(std::string_view text,
                                              std::string_view separators = " \t") {
  std::vector<std::string_view> words;
  for (std::size_t start = text.find_first_not_of(separators); start != std::string_view::npos;
       start = text.find_first_not_of(separators, start + words.back().size())) {
    words.push_back(text.substr(start, text.find_first_of(separators, start) - start));
  }
  return words;
}

inline std::int64_t integer_in(std::string_view word, std::int64_t lowest, std::int64_t highest) {
  // OpenVisus prints steps as doubles, so a million is 1e+06.
  const std::optional<double> number = detail::parse_number<double>(word);
  if (!number || !(*number >= static_cast<double>(lowest)) ||
      *number > static_cast<double>(highest) ||
      *number != static_cast<double>(static_cast<std::int64_t>(*number))) {
    detail::reject(detail::quote(word), " is not a whole number from ", lowest, " to ", highest);
  }
  return static_cast<std::int64_t>(*number);
}

}  // namespace wavepatch::idx
