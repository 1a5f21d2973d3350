#pragma once

#include "core/format/json.hpp"
#include "writer/step/step_work.hpp"

// The particles' part in declaring a step. Nothing here communicates.
namespace wavepatch::detail {

/// What ranks must agree on, for merging.
Json declare_particles(const OutputStep& step);

/// Adds the sets that any rank has `declared` to `work`, with this rank's particles, uncounted.
void start_particles(const Json& declared, const OutputStep& step, StepWork& work);

}  // namespace wavepatch::detail
