#pragma once

#include <algorithm>
#include <filesystem>
#include <string>

namespace wavepatch::cli {

enum class Format { dataset, raw, npy, unknown };

inline std::string lower_case(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

/// By the extension, in any case.
inline Format format_of(std::filesystem::path path) {
  if (!path.has_filename()) path = path.parent_path();
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".wvp") return Format::dataset;
  if (extension == ".raw") return Format::raw;
  return extension == ".npy" ? Format::npy : Format::unknown;
}

}  // namespace wavepatch::cli
