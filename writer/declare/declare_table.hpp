#pragma once

#include "core/format/json.hpp"
#include "writer/step/step_work.hpp"

// A table's share in declaring a step. Nothing here communicates.
namespace wavepatch::detail {

/// Checks its fields, and returns what ranks must agree on.
Json declare_table(const OutputTable& table);

/// Adds the table that the ranks have `declared` to `work`, with the rows that this rank has
/// `given`, if any. They are still to be counted.
void start_table(const std::string& mesh, const TableNouns& nouns, const Json& declared,
                 const OutputTable* given, PartWork& work);

}  // namespace wavepatch::detail
