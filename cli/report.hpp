#pragma once

#include "cli/arguments.hpp"
#include "convert/pipeline/summary.hpp"

namespace wavepatch::cli {

/// What convert and extract say at the end: one line on standard error, or JSON on standard output.
void report(const Arguments& arguments, const convert::Summary& summary, double seconds);

}  // namespace wavepatch::cli
