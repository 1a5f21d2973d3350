#pragma once

#include "cli/arguments.hpp"
#include "cli/source.hpp"
#include "wavepatch/output_step.hpp"
#include "writer/ranks/ranks.hpp"

namespace wavepatch::cli {

/// Calls `write` with the source as one step. Each rank loads whole patches, so none has to move.
/// Collective.
void with_output_step(const detail::Ranks& ranks, const Source& source, const Arguments& arguments,
                      const std::function<void(const OutputStep&)>& write);

}  // namespace wavepatch::cli
