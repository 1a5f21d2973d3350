#pragma once

#include <mpi.h>

#include "convert/pipeline/file_format.hpp"
#include "convert/pipeline/summary.hpp"

namespace wavepatch::convert {

/// Converts the request's input to its output, on the ranks of `communicator` or, with
/// MPI_COMM_NULL, alone. It throws the same UsageError or Error on every rank. Collective.
Summary run(MPI_Comm communicator, Request request, const Progress& progress);

}  // namespace wavepatch::convert
