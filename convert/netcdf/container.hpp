#pragma once

#include <array>
#include <string_view>

#include "wavepatch/support/file.hpp"

namespace wavepatch::convert::netcdf {

/// Classic, 64-bit offset, CDF5 and NetCDF-4, which is HDF5.
constexpr std::array<std::string_view, 4> kSignatures{"CDF\x01", "CDF\x02", "CDF\x05",
                                                      "\x89HDF\r\n\x1a\n"};

/// Throws if the file is not NetCDF, or is shorter than its header says. libnetcdf would read
/// zeros for what a classic file lacks.
void check_container(const detail::File& file);

}  // namespace wavepatch::convert::netcdf
