#include "convert/formats.hpp"

#include "convert/arrays/formats.hpp"
#include "convert/columns/folder.hpp"
#include "convert/columns/formats.hpp"
#include "convert/dataset/formats.hpp"
#include "convert/hdf5/formats.hpp"
#include "convert/idx/formats.hpp"
#include "convert/netcdf/formats.hpp"
#include "convert/plotfile/formats.hpp"
#include "convert/volumes/formats.hpp"
#include "convert/vtk/formats.hpp"
#include "core/format/manifest.hpp"
#include "wavepatch/support/location.hpp"

namespace wavepatch::convert {

using namespace detail;

const std::vector<FileFormat>& all_formats() {
  static const std::vector formats{
      dataset_format(),  idx_format(),        raw_format(),      npy_format(),
      nrrd_format(),     meta_image_format(), vtk_grid_format(), vtk_mesh_format(),
      vtp_format(),      vthb_format(),       pvd_format(),      particle_folder_format(),
      plotfile_format(), netcdf_format(),     hdf5_format(),     vtkhdf_format(),
  };
  return formats;
}

namespace {

const FileFormat* listed(const FileFormat& format) {
  return &*std::ranges::find(all_formats(), format.name, &FileFormat::name);
}

const FileFormat* folder_format() {
  return listed(particle_folder_format());
}

}  // namespace

const FileFormat* format_of(const std::string& path) {
  const std::string extension = scheme_of(path).empty() ? extension_of(path) : ".wvp";
  for (const FileFormat& format : all_formats()) {
    if (std::ranges::count(format.extensions, extension) > 0) return &format;
  }
  return nullptr;
}

const FileFormat* input_format(const Request& request) {
  const FileFormat* dataset = all_formats().data();
  if (request.is_extraction) return dataset;
  if (const FileFormat* format = format_of(request.input)) return format;
  const std::filesystem::path path = request.input;
  std::error_code ignored;
  if (exists(path / kManifestName, ignored)) return dataset;
  if (looks_like_plotfile(path)) return listed(plotfile_format());
  if (is_directory(path, ignored)) {
    return request.particles || exists(path / kPositionFile, ignored) ? folder_format() : dataset;
  }
  if (request.particles && !exists(path, ignored)) return folder_format();
  return request.dims.empty() ? nullptr : format_of("samples.raw");
}

const FileFormat* output_format(const Request& request) {
  const FileFormat* format = format_of(request.output);
  if (format != nullptr || !request.particles || request.output.empty()) return format;
  // "halo.h5" asks for a format; "halo_0.1" and "halo.h5/" do not.
  const std::string extension =
      lower_case(std::filesystem::path(request.output).extension().string());
  const bool names_format = extension.size() > 1 && extension[1] >= 'a' && extension[1] <= 'z';
  return names_format ? nullptr : folder_format();
}

std::string list_extensions(bool read) {
  std::vector<std::string_view> all;
  for (const FileFormat& format : all_formats()) {
    if (read ? format.open == nullptr : format.write == nullptr) continue;
    all.insert(all.end(), format.extensions.begin(), format.extensions.end());
  }
  std::string text(all.front());
  for (std::size_t i = 1; i < all.size(); ++i) {
    text += concat(i + 1 < all.size() ? ", " : " or ", all[i]);
  }
  return text;
}

}  // namespace wavepatch::convert
