#pragma once

#include "convert/pipeline/file_format.hpp"

namespace wavepatch::convert {

/// The first is the wavepatch dataset.
const std::vector<FileFormat>& all_formats();
inline bool is_dataset(const FileFormat& format) {
  return &format == all_formats().data();
}

/// By the extension, in any case, or null. A URL is a dataset, however it ends.
const FileFormat* format_of(const std::string& path);

// By the name, and for a folder also by the options and by what is in it. Null if it is unknown.
const FileFormat* input_format(const Request& request);
const FileFormat* output_format(const Request& request);

/// The extensions of the formats that are read, or else written, such as ".wvp, .idx or .raw".
std::string list_extensions(bool read);

}  // namespace wavepatch::convert
