#pragma once

#include "convert/pipeline/file_format.hpp"

namespace wavepatch::convert {

/// Writes an AMR mesh as NAME.vthb, with a .vti file for each box in the folder NAME_boxes.
/// Collective.
Summary write_vthb(const Job& job, InputSource& source);

}  // namespace wavepatch::convert
