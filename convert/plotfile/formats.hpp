#pragma once

#include <filesystem>

#include "convert/pipeline/file_format.hpp"

namespace wavepatch::convert {

/// The folders that AMReX writes, with their particles and WarpX's raw fields.
FileFormat plotfile_format();

/// True for such a folder and for its Header, even if the folder has lost that.
bool looks_like_plotfile(const std::filesystem::path& path);

}  // namespace wavepatch::convert
