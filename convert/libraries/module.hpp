#pragma once

#include <string_view>

namespace wavepatch::convert {

/// A part of the converter that needs a large library, and is loaded only when a file needs it.
struct Module {
  /// As in lib/wavepatch/wavepatch_NAME_formats.so.
  std::string_view name;
  std::string_view library;
  /// CMake's options that build it.
  std::string_view options;

  /// Throws if this build does not have the module.
  [[nodiscard]] void* function(const char* symbol) const;
};

}  // namespace wavepatch::convert
