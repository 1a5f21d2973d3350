#pragma once

#include "convert/pipeline/file_format.hpp"

namespace wavepatch::convert {

FileFormat idx_format();

}  // namespace wavepatch::convert
