#pragma once

#include <nlohmann/json.hpp>

#include "wavepatch/info.hpp"

// What `info --json` prints.
namespace wavepatch::cli {

std::string_view codec_name(const FieldInfo& field);
nlohmann::ordered_json to_json(const Attributes& attributes);
nlohmann::ordered_json to_json(const StepInfo& step);

}  // namespace wavepatch::cli
