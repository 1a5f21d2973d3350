#pragma once

#include "wavepatch/support/buffer.hpp"
#include "writer/step/step_work.hpp"

namespace wavepatch::detail {

/// Copies what this rank has of the step into `memory`, and makes `work` point there instead.
void take_snapshot(StepWork& work, Buffer& memory);

}  // namespace wavepatch::detail
