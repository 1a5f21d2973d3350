#pragma once

#include "convert/pipeline/file_format.hpp"

namespace wavepatch::convert {

/// The steps of a dataset as one NetCDF-4 file. Rank 0 writes it, since libnetcdf is serial.
/// Collective.
Summary write_netcdf(const Job& job, InputSource& source);

}  // namespace wavepatch::convert
