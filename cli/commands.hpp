#pragma once

#include <mpi.h>

#include "cli/arguments.hpp"

namespace wavepatch::cli {

/// A whole command line, on the ranks of `communicator` or, with MPI_COMM_NULL, alone. It prints on
/// rank 0 and returns the exit status. Ranks whose command lines differ are refused. Collective.
int run(int argc, const char* const* argv, MPI_Comm communicator);

void info(const Arguments& arguments);
void verify(const Arguments& arguments);
void repair(const Arguments& given);

}  // namespace wavepatch::cli
