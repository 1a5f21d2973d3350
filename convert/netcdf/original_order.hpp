#pragma once

#include "convert/netcdf/output_arrays.hpp"

namespace wavepatch::convert::netcdf {

/// The Python package stores a field such as (lon, lat) with x fastest, and notes its order in an
/// attribute. This gives it that order again.
OutputArray in_original_order(OutputArray stored);

}  // namespace wavepatch::convert::netcdf
