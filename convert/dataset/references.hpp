#pragma once

#include <array>
#include <functional>
#include <span>

#include "wavepatch/convert/request.hpp"

// The arrays that an array refers to by the attributes of the CF conventions.
namespace wavepatch::convert {

/// With a slash at its end, unless it is the root.
std::string group_prefix(std::string_view path);
/// Empty if there is no such text.
std::string text_or_empty(const Attributes& attributes, const std::string& name);

// Attributes that name other arrays.
inline constexpr std::array kBoundsKeys{"bounds", "climatology"};
inline constexpr std::array kCoordinateKeys{"coordinates", "bounds", "climatology", "grid_mapping"};
inline constexpr std::array kNeededKeys{"coordinates", "bounds", "climatology", "grid_mapping",
                                        "formula_terms"};

/// The paths that the attributes `keys` of an array name. Those that do not exist are left out.
std::vector<std::string> referred_to(const FieldInfo& array, std::span<const char* const> keys,
                                     const std::function<bool(const std::string&)>& exists);

std::span<const FieldInfo> fields_without_position(const MeshInfo& mesh);

/// The request with the names of all that it needs in place of its grid, since coordinates may be
/// on another. Nothing if it names what the step lacks, or if names alone cannot choose.
std::optional<Request> with_coordinates(const StepInfo& step, Request request);

}  // namespace wavepatch::convert
