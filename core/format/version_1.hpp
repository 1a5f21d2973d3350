#pragma once

#include <nlohmann/json_fwd.hpp>

// All that is known of format 1, whose steps have one list of grids and one of particle sets.
namespace wavepatch::detail {

constexpr const char* kVersion1TablePrefix = "particles-";

/// Gives the JSON of a step the members of version 2. Its `version` becomes 1, since the names of
/// its files stay.
void upgrade_from_version_1(nlohmann::json& step);

/// A step.json of version 1 has no `version`, so those programs look for none. When their `repair`
/// finds no manifest, it would take later steps for damaged and set them aside. It stops instead at
/// an `order` that it does not know.
void stop_version_1_readers(nlohmann::json& step);

}  // namespace wavepatch::detail
