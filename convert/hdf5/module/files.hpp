#pragma once

#include "convert/libraries/array_file.hpp"

namespace wavepatch::convert::hdf5 {

std::unique_ptr<ArrayFile> open_stored_file(const std::filesystem::path& path);

/// An array of numbers whose first dimension is unlimited grows as it is written. It needs a chunk.
std::unique_ptr<NewArrayFile> create_file(const std::filesystem::path& path,
                                          const FileContents& contents);

}  // namespace wavepatch::convert::hdf5
