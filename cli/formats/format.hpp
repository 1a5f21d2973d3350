#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>

namespace wavepatch::cli {

enum class Format { dataset, idx, raw, npy, vti, vtr, pvti, pvtr, pvd, nrrd, meta_image, unknown };

inline std::string lower_case(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

/// Whether the name starts with a scheme, as in "https://".
inline bool is_url(const std::string& name) {
  const std::size_t end =
      lower_case(name).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789");
  return end != std::string::npos && end > 1 && name.compare(end, 3, "://") == 0;
}

/// By the extension, in any case. A URL is a dataset, however it ends.
inline Format format_of(std::filesystem::path path) {
  using enum Format;
  if (is_url(path.string())) return dataset;
  const std::initializer_list<std::pair<std::string_view, Format>> extensions = {
      {".wvp", dataset}, {".idx", idx},        {".raw", raw},       {".npy", npy}, {".vti", vti},
      {".vtr", vtr},     {".pvti", pvti},      {".pvtr", pvtr},     {".pvd", pvd}, {".nrrd", nrrd},
      {".nhdr", nrrd},   {".mhd", meta_image}, {".mha", meta_image}};
  if (!path.has_filename()) path = path.parent_path();
  const std::string extension = lower_case(path.extension().string());
  for (const auto& [known, format] : extensions) {
    if (extension == known) return format;
  }
  return unknown;
}

/// Whether steps can be added to it.
inline bool holds_steps(Format format) {
  return format == Format::dataset || format == Format::idx;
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
