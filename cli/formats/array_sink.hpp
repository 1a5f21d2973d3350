#pragma once

#include "cli/arguments.hpp"
#include "cli/progress.hpp"
#include "wavepatch/field.hpp"
#include "writer/ranks.hpp"

namespace wavepatch::cli {

/// Writes a level's samples inside `box` to the output, a raw or .npy file, which appears only once
/// it is whole. The ranks share the work, in bounded memory. Collective.
void write_array_file(const detail::Ranks& ranks, const Field& field, const Box& box,
                      const Arguments& arguments, Progress& progress);

}  // namespace wavepatch::cli
