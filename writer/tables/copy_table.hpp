#pragma once

#include "wavepatch/support/ranks.hpp"
#include "writer/step/progress.hpp"

namespace wavepatch::detail {

/// Writes a stored table again, file by file. Its rows keep their places, so only the fields whose
/// coding changes are encoded. `table` learns of this rank's files. Collective.
void copy_table(const Ranks& ranks, TableWork& work, Table& table, StepFiles& output,
                StepProgress& progress);

}  // namespace wavepatch::detail
