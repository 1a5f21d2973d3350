#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "wavepatch/support/text.hpp"

// Paths in text are UTF-8. On Windows, a path's own conversions would take the system's code page.
// Elsewhere these keep every byte.
namespace wavepatch::detail {

namespace fs = std::filesystem;

inline fs::path to_path(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

inline std::string path_text(const fs::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

inline std::string quote_path(const fs::path& path) {
  return quote(path_text(path));
}

}  // namespace wavepatch::detail
