#include "convert/formats.hpp"

#include <fstream>

#include "convert/arrays/formats.hpp"
#include "convert/checks.hpp"
#include "convert/columns/folder.hpp"
#include "convert/columns/formats.hpp"
#include "convert/dataset/formats.hpp"
#include "convert/hdf5/formats.hpp"
#include "convert/idx/formats.hpp"
#include "convert/netcdf/formats.hpp"
#include "convert/plotfile/formats.hpp"
#include "convert/series/series_source.hpp"
#include "convert/volumes/formats.hpp"
#include "convert/vtk/formats.hpp"
#include "core/format/manifest.hpp"
#include "wavepatch/support/location.hpp"

namespace wavepatch::convert {

using namespace detail;

// HDF5 comes before NetCDF, whose version 4 has the same signature and is handed on.
const std::vector<FileFormat>& all_formats() {
  static const std::vector formats{
      dataset_format(),    idx_format(),
      raw_format(),        npy_format(),
      nrrd_format(),       meta_image_format(),
      vtk_grid_format(),   vtk_mesh_format(),
      vtp_format(),        vthb_format(),
      vtm_format(),        pvd_format(),
      legacy_vtk_format(), particle_folder_format(),
      plotfile_format(),   hdf5_format(),
      netcdf_format(),     vtkhdf_format(),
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

const FileFormat* format_by_signature(const fs::path& path) {
  std::array<char, 64> start{};
  std::error_code ignored;
  if (!is_regular_file(path, ignored)) return nullptr;
  std::ifstream file(path, std::ios::binary);
  file.read(start.data(), start.size());
  const std::string_view read(start.data(), static_cast<std::size_t>(file.gcount()));
  for (const FileFormat& format : all_formats()) {
    for (const std::string_view signature : format.signatures) {
      if (read.starts_with(signature)) return &format;
    }
  }
  return nullptr;
}

/// Also finds a name that is misspelt, before time is spent on the inputs before it.
void refuse_other_formats(const Request& request, const FileFormat& first) {
  Request one = request;
  for (const std::string& input : request.further_inputs) {
    one.input = input;
    if (scheme_of(input).empty() && !path_exists(input))
      fail(ErrorKind::not_found, quote(input), " does not exist");
    const FileFormat* format = input_format(one);
    if (format == &first) continue;
    const bool is_akin = format != nullptr && format->name == first.name;
    reject(quote(input), " is not ",
           is_akin ? concat("a ", first.extensions[0], " file") : std::string(first.name),
           ", and the first input is one");
  }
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
  return request.dims.empty() ? format_by_signature(path) : format_of("samples.raw");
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

const FileFormat* agreed_input_format(const Ranks& ranks, const Request& request) {
  Bytes place;
  ranks.first_does([&] {
    const FileFormat* seen = input_format(request);
    if (seen != nullptr) refuse_other_formats(request, *seen);
    put<std::int64_t>(place, seen != nullptr ? seen - all_formats().data() : -1);
  });
  ranks.broadcast(place);
  const auto index = load<std::int64_t>(place.data());
  return index >= 0 ? &all_formats()[index] : nullptr;
}

std::unique_ptr<InputSource> open_input(const Job& job) {
  const FileFormat* format = agreed_input_format(job.ranks, job.request);
  check_input(job.request, format);
  const bool is_wrapped = !job.request.further_inputs.empty() && !format->takes_several;
  return is_wrapped ? open_series(job, *format) : format->open(job);
}

std::string extensions_where(const std::function<bool(const FileFormat&)>& is_wanted) {
  std::vector<std::string_view> all;
  for (const FileFormat& format : all_formats()) {
    if (is_wanted(format))
      all.insert(all.end(), format.extensions.begin(), format.extensions.end());
  }
  std::string text(all.front());
  for (std::size_t i = 1; i < all.size(); ++i) {
    text += concat(i + 1 < all.size() ? ", " : " or ", all[i]);
  }
  return text;
}

std::string list_extensions(bool read) {
  return extensions_where([&](const FileFormat& format) {
    return read ? format.open != nullptr : format.write != nullptr;
  });
}

}  // namespace wavepatch::convert
