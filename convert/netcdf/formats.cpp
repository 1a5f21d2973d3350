#include "convert/netcdf/formats.hpp"

namespace wavepatch::convert {

FileFormat netcdf_format() {
  return {.name = "a NetCDF file", .extensions = {".nc"}};
}

}  // namespace wavepatch::convert
