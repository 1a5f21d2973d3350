#pragma once

#include "convert/pipeline/file_format.hpp"

namespace wavepatch::convert {

/// One .npy file for each field. No extension says so.
FileFormat particle_folder_format();

}  // namespace wavepatch::convert
