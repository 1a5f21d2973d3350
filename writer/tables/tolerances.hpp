#pragma once

#include "core/codec/extremes.hpp"
#include "wavepatch/info.hpp"
#include "wavepatch/support/ranks.hpp"
#include "writer/step/table_work.hpp"

namespace wavepatch::detail {

/// Completes the coding of each column that has a tolerance, from a pass over its visible values,
/// and records the bounds in `table`. Collective.
void resolve_tolerances(const Ranks& ranks, TableWork& work, TableInfo& table);

// Its two halves, for rows that do not come all at once.

/// Takes this rank's visible rows into `extremes`, which has an entry for each column.
void survey_columns(const TableWork& work, std::vector<Extremes>& extremes);
/// `extremes` are those of all rows.
void choose_codings(std::span<const Extremes> extremes, TableWork& work, TableInfo& table);

}  // namespace wavepatch::detail
