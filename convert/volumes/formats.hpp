#pragma once

#include "convert/pipeline/file_format.hpp"

namespace wavepatch::convert {

FileFormat nrrd_format();
FileFormat meta_image_format();

}  // namespace wavepatch::convert
