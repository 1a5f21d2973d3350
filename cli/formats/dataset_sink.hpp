#pragma once

#include "cli/arguments.hpp"
#include "cli/source.hpp"
#include "wavepatch/writer.hpp"
#include "writer/ranks.hpp"

namespace wavepatch::cli {

/// Writes the source as one step. Each rank loads whole patches, so none has to move. Collective.
StepStatistics write_source(const detail::Ranks& ranks, Writer& writer, const Source& source,
                            const Arguments& arguments);

}  // namespace wavepatch::cli
