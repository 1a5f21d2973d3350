#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>

#include "reader/sources/location.hpp"

namespace wavepatch::cli {

/// `folder` has particles, as one .npy file for each field. No extension says so.
enum class Format {
  dataset,
  idx,
  raw,
  npy,
  vti,
  vtr,
  vtp,
  pvti,
  pvtr,
  pvd,
  nrrd,
  meta_image,
  folder,
  unknown
};

using detail::lower_case;

/// By the extension, in any case. A URL is a dataset, however it ends.
inline Format format_of(std::filesystem::path path) {
  using enum Format;
  if (!detail::scheme_of(path.string()).empty()) return dataset;
  const std::initializer_list<std::pair<std::string_view, Format>> extensions = {
      {".wvp", dataset}, {".idx", idx},   {".raw", raw},        {".npy", npy},       {".vti", vti},
      {".vtr", vtr},     {".vtp", vtp},   {".pvti", pvti},      {".pvtr", pvtr},     {".pvd", pvd},
      {".nrrd", nrrd},   {".nhdr", nrrd}, {".mhd", meta_image}, {".mha", meta_image}};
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

/// Whether it holds particles and nothing else.
inline bool holds_particles(Format format) {
  return format == Format::vtp || format == Format::folder;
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

inline bool needs_vtk(Format format) {
  return is_vtk_grid(format) || format == Format::vtp;
}

}  // namespace wavepatch::cli
