#pragma once

#include "wavepatch/support/file.hpp"

namespace wavepatch::detail {

/// Runs a call of std::filesystem again if a signal interrupts it, and throws if it fails.
template <class Call>
void checked(const char* action, const fs::path& path, const Call& call) {
  std::error_code error;
  call(error);
  while (error == std::errc::interrupted) call(error);
  check(error, action, path);
}

}  // namespace wavepatch::detail
