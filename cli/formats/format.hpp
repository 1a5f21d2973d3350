#pragma once

#include <array>
#include <filesystem>
#include <string>

namespace wavepatch::cli {

enum class Format { dataset, raw, npy, vti, vtr, pvti, pvtr, pvd, nrrd, meta_image, unknown };

inline std::string lower_case(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

/// By the extension, in any case.
inline Format format_of(std::filesystem::path path) {
  using enum Format;
  constexpr std::array<std::pair<std::string_view, Format>, 12> kExtensions{{{".wvp", dataset},
                                                                             {".raw", raw},
                                                                             {".npy", npy},
                                                                             {".vti", vti},
                                                                             {".vtr", vtr},
                                                                             {".pvti", pvti},
                                                                             {".pvtr", pvtr},
                                                                             {".pvd", pvd},
                                                                             {".nrrd", nrrd},
                                                                             {".nhdr", nrrd},
                                                                             {".mhd", meta_image},
                                                                             {".mha", meta_image}}};
  if (!path.has_filename()) path = path.parent_path();
  const std::string extension = lower_case(path.extension().string());
  for (const auto& [known, format] : kExtensions) {
    if (extension == known) return format;
  }
  return unknown;
}

inline bool is_array(Format format) {
  return format == Format::raw || format == Format::npy;
}

/// One of VTK's XML files of a single step.
inline bool is_vtk_grid(Format format) {
  using enum Format;
  return format == vti || format == vtr || format == pvti || format == pvtr;
}

/// One array, after a header of text.
inline bool is_volume(Format format) {
  return format == Format::nrrd || format == Format::meta_image;
}

}  // namespace wavepatch::cli
