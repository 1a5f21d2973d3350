#pragma once

#include "cli/arguments.hpp"
#include "wavepatch/communicator.hpp"

namespace wavepatch::cli {

/// A whole command line, on the ranks of `communicator`. It prints on rank 0 and returns the exit
/// status. Collective.
int run(int argc, const char* const* argv, const CommunicatorPtr& communicator);

void info(const Arguments& arguments);
void verify(const Arguments& arguments);
void repair(const Arguments& arguments);

}  // namespace wavepatch::cli
