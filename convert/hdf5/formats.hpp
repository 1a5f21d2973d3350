#pragma once

#include "convert/pipeline/file_format.hpp"

namespace wavepatch::convert {

FileFormat hdf5_format();
FileFormat vtkhdf_format();

}  // namespace wavepatch::convert
