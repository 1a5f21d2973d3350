#pragma once

#include <windows.h>

#include <cstdint>
#include <memory>

namespace wavepatch::detail {

using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;

/// Null for either of the values with which calls fail.
inline Handle owned(HANDLE handle) {
  return {handle == INVALID_HANDLE_VALUE ? nullptr : handle, CloseHandle};
}

inline std::uint64_t joined(DWORD high, DWORD low) {
  return static_cast<std::uint64_t>(high) << 32 | low;
}

}  // namespace wavepatch::detail
