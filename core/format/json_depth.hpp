#pragma once

#include <string_view>

#include "wavepatch/support/text.hpp"

namespace wavepatch::detail {

/// Copying or comparing JSON recurses, so text from a file passes this before it is parsed.
inline void check_json_depth(std::string_view text) {
  constexpr int kDeepest = 32;
  std::int64_t depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') in_string = !in_string;
    if (in_string) {
      if (c == '\\') ++i;
    } else if (c == ']' || c == '}') {
      --depth;
    } else if ((c == '[' || c == '{') && ++depth > kDeepest) {
      fail(ErrorKind::unsupported, "its JSON is nested deeper than the limit of ", kDeepest);
    }
  }
}

}  // namespace wavepatch::detail
