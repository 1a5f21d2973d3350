#pragma once

#include "convert/pipeline/file_format.hpp"

namespace wavepatch::convert {

FileFormat raw_format();
FileFormat npy_format();

}  // namespace wavepatch::convert
