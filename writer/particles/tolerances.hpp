#pragma once

#include "wavepatch/info.hpp"
#include "writer/ranks/ranks.hpp"
#include "writer/step/particle_work.hpp"

namespace wavepatch::detail {

/// Completes the coding of each column that has a tolerance, from a pass over its visible values,
/// and records the bounds in `set`. Collective.
void resolve_tolerances(const Ranks& ranks, ParticleWork& work, ParticleSetInfo& set);

}  // namespace wavepatch::detail
