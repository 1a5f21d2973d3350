#include "reader/http/error_page.hpp"

#include <algorithm>

#include "wavepatch/support/location.hpp"

namespace wavepatch::detail::http {

bool is_error_page(std::string_view name, std::string_view start) {
  const auto is_binary = [](unsigned char c) { return c < ' ' && (c < '\t' || c > '\r'); };
  if (start.empty() || std::any_of(start.begin(), start.end(), is_binary)) return false;
  // A file that is cut very short is damaged, and no page.
  const auto opens_with = [&](std::string_view opening) {
    return start.starts_with(opening) || opening.starts_with(start);
  };
  if (name.ends_with(".json")) return !opens_with(R"({"checksum": ")");
  if (name.find("/data-") != std::string_view::npos) return !opens_with("WVP");
  if (name.starts_with("steps-")) {
    return start.substr(0, 20).find_first_not_of(" 0123456789") != std::string_view::npos;
  }
  // Other files may start with any bytes.
  const std::string text = lower_case(start);
  return text.find("<html") != std::string::npos || text.find("<!doctype") != std::string::npos ||
         text.find("<?xml") != std::string::npos;
}

}  // namespace wavepatch::detail::http
