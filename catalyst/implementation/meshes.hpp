#pragma once

#include "catalyst/implementation/conduit.hpp"
#include "wavepatch/adapt/input.hpp"
#include "wavepatch/adapt/request.hpp"

namespace wavepatch::in_situ {

/// Adds the meshes and particles of one of Catalyst's channels, which may be absent on this rank.
/// It notes what a dataset cannot hold, and throws for ones that break the Blueprint.
void collect_channel(Node channel, const adapt::StepRequest& request, adapt::Input& input);

}  // namespace wavepatch::in_situ
