#pragma once

#include "cli/arguments.hpp"
#include "writer/ranks.hpp"

namespace wavepatch::cli {

/// `convert` and `extract`, which differ only in their defaults. Collective.
void transfer(const detail::Ranks& ranks, Arguments arguments);
void info(const Arguments& arguments);
void verify(const Arguments& arguments);

/// Throws UsageError if IN and OUT, or they and the options, do not go together.
void check_formats(const Arguments& arguments);

}  // namespace wavepatch::cli
