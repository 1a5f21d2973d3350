#pragma once

#include "wavepatch/info.hpp"
#include "wavepatch/support/ranks.hpp"
#include "writer/step/table_work.hpp"

namespace wavepatch::detail {

/// Completes the coding of each column that has a tolerance, from a pass over its visible values,
/// and records the bounds in `table`. Collective.
void resolve_tolerances(const Ranks& ranks, TableWork& work, TableInfo& table);

}  // namespace wavepatch::detail
