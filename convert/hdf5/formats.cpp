#include "convert/hdf5/formats.hpp"

#include "convert/hdf5/openpmd_source.hpp"
#include "convert/hdf5/plain_arrays.hpp"
#include "convert/hdf5/vtkhdf_sink.hpp"
#include "convert/hdf5/vtkhdf_source.hpp"
#include "convert/netcdf/formats.hpp"
#include "convert/pipeline/box_source.hpp"
#include "convert/series/series_source.hpp"
#include "wavepatch/convert/summary.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

enum class Convention : std::uint8_t { none, openpmd, vtkhdf, netcdf };

bool is_netcdf_4(const Hdf5File& file) {
  const auto has_netcdf_mark = [](const Attributes& attributes) {
    return attributes.contains("_NCProperties") || attributes.contains("_nc3_strict") ||
           attributes.contains("_Netcdf4Dimid") || attributes.contains("_Netcdf4Coordinates");
  };
  return has_netcdf_mark(*file.attributes("")) ||
         std::ranges::any_of(file.arrays(), has_netcdf_mark, &ArrayEntry::attributes);
}

/// That of the first input, whatever its name says. Collective.
Convention agreed_convention(const Job& job) {
  Bytes found;
  job.ranks.first_does([&] {
    const Hdf5File file(job.request.input);
    put(found, is_openpmd(file)    ? Convention::openpmd
               : is_vtkhdf(file)   ? Convention::vtkhdf
               : is_netcdf_4(file) ? Convention::netcdf
                                   : Convention::none);
  });
  job.ranks.broadcast(found);
  return load<Convention>(found.data());
}

/// For the files of a series.
template <Convention convention, std::unique_ptr<InputSource> (*open)(const Job&)>
std::unique_ptr<InputSource> open_like_the_first(const Job& job) {
  if (agreed_convention(job) != convention)
    reject(quote(job.request.input), " follows another convention than the first input");
  return open(job);
}

std::unique_ptr<InputSource> open_hdf5(const Job& job) {
  constexpr auto open_plain = open_file<describe_plain_arrays>;
  static const FileFormat plain{.name = "a plain HDF5 file",
                                .open = open_like_the_first<Convention::none, open_plain>};
  static const FileFormat images{.name = "a VTKHDF file",
                                 .steps = FileFormat::Steps::series,
                                 .open = open_like_the_first<Convention::vtkhdf, open_vtkhdf>};
  static const FileFormat netcdf = netcdf_format();

  const Request& request = job.request;
  const bool is_alone = request.further_inputs.empty();
  const Convention convention = agreed_convention(job);
  if (convention == Convention::none) return is_alone ? open_plain(job) : open_series(job, plain);
  if (request.components || !request.origin.empty() || !request.spacing.empty()) {
    reject("--components, --origin and --spacing are for plain arrays, and ", quote(request.input),
           " describes its grids");
  }
  if (convention == Convention::openpmd) return open_openpmd(job);
  if (convention == Convention::vtkhdf)
    return is_alone ? open_vtkhdf(job) : open_series(job, images);
  if (request.particles) reject(quote(request.input), " is a NetCDF file, and has no particles");
  return is_alone || netcdf.takes_several ? netcdf.open(job) : open_series(job, netcdf);
}

void check_hdf5_options(const Request& request) {
  if (!request.dims.empty() || request.type)
    throw UsageError("--dims and --type are for raw files, and an HDF5 file says both itself");
}

}  // namespace

FileFormat hdf5_format() {
  return {.name = "an HDF5 file",
          .extensions = {".h5", ".hdf5", ".he5"},
          .steps = FileFormat::Steps::series,
          .holds_particles = true,
          .holds_variables = true,
          .holds_attributes = true,
          .takes_layout = true,
          .takes_several = true,
          .open = open_hdf5,
          .check_input = check_hdf5_options,
          .signatures = {"\x89HDF\r\n\x1a\n"}};
}

FileFormat vtkhdf_format() {
  // ParaView 5.11 knows only the second extension.
  return {.name = "a VTKHDF file",
          .extensions = {".vtkhdf", ".hdf"},
          .steps = FileFormat::Steps::series,
          .holds_amr = true,
          .holds_meshes = true,
          .holds_particles = true,
          .takes_several = true,
          .open = open_hdf5,
          .write = write_vtkhdf};
}

}  // namespace wavepatch::convert
