#pragma once

#include "convert/arrays/file_array.hpp"
#include "convert/pipeline/file_format.hpp"
#include "convert/pipeline/step_content.hpp"

namespace wavepatch::convert {

/// Throws UsageError unless the name and the options say all that a raw file needs.
void check_raw_layout(const Request& request);
/// A raw or .npy file as one point field. Only the boxes that are loaded are read into memory.
StepContent describe_array_file(const Job& job);

// For every format that holds one array.
GridInfo grid_of_one_field(const Request& request, const Geometry& geometry,
                           const ArrayLayout& layout, const std::string& default_name);
StepContent source_of_array(GridInfo grid, const FileArray& array, std::uint64_t bytes);

}  // namespace wavepatch::convert
