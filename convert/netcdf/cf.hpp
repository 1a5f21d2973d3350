#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "convert/libraries/array_file.hpp"
#include "wavepatch/info.hpp"

// What names and attributes mean, by the CF conventions and by those of WRF.
namespace wavepatch::convert::netcdf {

/// Without its groups.
std::string_view last_name(std::string_view path);
/// With a slash at its end, unless it is the root.
std::string group_prefix(std::string_view path);
/// Empty if there is no such text.
std::string text_or_empty(const Attributes& attributes, const std::string& name);

enum class Role { none, x, y, z, time, component };

/// Of a dimension or a coordinate. The Python package has the same rules.
Role role_of(std::string_view path, const Attributes& attributes);

// Attributes that name other arrays.
constexpr std::array kBoundsKeys{"bounds", "climatology"};
constexpr std::array kCoordinateKeys{"coordinates", "bounds", "climatology", "grid_mapping"};
constexpr std::array kNeededKeys{"coordinates", "bounds", "climatology", "grid_mapping",
                                 "formula_terms"};

/// The paths that the attributes `keys` of an array name. Those that do not exist are left out.
std::vector<std::string> referred_to(const FieldInfo& array, std::span<const char* const> keys,
                                     const std::function<bool(const std::string&)>& exists);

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
