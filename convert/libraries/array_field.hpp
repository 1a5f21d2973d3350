#pragma once

#include "convert/libraries/array_file.hpp"

namespace wavepatch::convert {

/// With its type and its attributes, of which _FillValue becomes the fill value.
FieldInfo field_of(const ArrayEntry& array, std::string name);

}  // namespace wavepatch::convert
