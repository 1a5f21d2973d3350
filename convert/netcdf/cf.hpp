#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "convert/dataset/references.hpp"
#include "convert/libraries/array_file.hpp"
#include "wavepatch/info.hpp"

// What names and attributes mean, by the CF conventions and by those of WRF.
namespace wavepatch::convert::netcdf {

/// Without its groups.
std::string_view last_name(std::string_view path);

enum class Role { none, x, y, z, time, component };

/// Of a dimension or a coordinate. The Python package has the same rules.
Role role_of(std::string_view path, const Attributes& attributes);

struct UniformAxis {
  double origin = 0;
  double spacing = 1;
};

/// For a dimension without a coordinate. It counts indices, unless it is WRF's. `globals` are the
/// attributes of the file.
UniformAxis implied_axis(std::string_view dimension, const Attributes& globals);

/// With the fill value and the error bound taken out of the attributes, and in the unsigned type
/// if `_Unsigned` asks for that. It has no step dimension.
VariableInfo variable_from(const ArrayEntry& entry);
/// The way back, without shape and dimensions.
ArrayEntry entry_from(FieldInfo field);

}  // namespace wavepatch::convert::netcdf
