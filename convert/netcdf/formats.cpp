#include "convert/netcdf/formats.hpp"

#include "convert/netcdf/container.hpp"
#include "convert/netcdf/netcdf_sink.hpp"
#include "convert/netcdf/netcdf_source.hpp"
#include "convert/pipeline/input_source.hpp"
#include "wavepatch/convert/summary.hpp"

namespace wavepatch::convert {

FileFormat netcdf_format() {
  return {.name = "a NetCDF file",
          .extensions = {".nc", ".nc4", ".cdf"},
          .steps = FileFormat::Steps::series,
          .holds_meshes = true,
          .holds_variables = true,
          .holds_attributes = true,
          .takes_several = true,
          .open = open_netcdf,
          .write = write_netcdf,
          .signatures = {netcdf::kSignatures.begin(), netcdf::kSignatures.end()}};
}

}  // namespace wavepatch::convert
