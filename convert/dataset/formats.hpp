#pragma once

#include "convert/pipeline/file_format.hpp"

namespace wavepatch::convert {

/// A .wvp folder, on disk or at a URL.
FileFormat dataset_format();

}  // namespace wavepatch::convert
