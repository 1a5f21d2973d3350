#pragma once

#include <algorithm>
#include <string>

#include "wavepatch/support/path.hpp"

namespace wavepatch::detail {

/// Whether a name that a file gives stays in that file's folder. Any ".." may leave it, since what
/// comes before may be a link.
inline bool stays_inside(const std::string& name) {
  const fs::path path = to_path(name);
  return name.find('\0') == std::string::npos && !path.has_root_path() &&
         std::find(path.begin(), path.end(), "..") == path.end();
}

}  // namespace wavepatch::detail
