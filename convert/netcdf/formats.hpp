#pragma once

#include "convert/pipeline/file_format.hpp"

namespace wavepatch::convert {

FileFormat netcdf_format();

}  // namespace wavepatch::convert
