#pragma once

#include "core/format/json.hpp"
#include "core/format/step_metadata.hpp"

// The particle sets in a step's metadata.
namespace wavepatch::detail {

Json particles_to_json(const StepMetadata& step);
void parse_particles(const Json& sets, StepMetadata& step);

}  // namespace wavepatch::detail
