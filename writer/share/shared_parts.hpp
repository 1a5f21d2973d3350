#pragma once

#include "wavepatch/support/ranks.hpp"
#include "writer/commit/store.hpp"
#include "writer/step/step_work.hpp"

namespace wavepatch::detail {

/// Hashes the step's shared parts. One that the dataset has already is referred to, and leaves
/// `work.parts`. Each of the others gets a new folder. Only rank 0 has a `store`. Collective.
void find_or_place_shared_parts(const Ranks& ranks, std::optional<Store>& store, StepWork& work);

}  // namespace wavepatch::detail
