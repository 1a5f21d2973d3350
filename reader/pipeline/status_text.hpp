#pragma once

#include <nlohmann/json.hpp>

namespace wavepatch::vtkio {

/// What the plugins show of a status: "resolution", "activity", "levels" and "tolerances".
nlohmann::json status_in_words(const nlohmann::json& status);

}  // namespace wavepatch::vtkio
