#pragma once

#include "wavepatch/mpi.hpp"

namespace wavepatch::detail {

/// Each phase ends with all its messages received, so they need only one tag.
constexpr int kMessageTag = 0;

std::unique_ptr<Transfers> start_transfers(MPI_Comm handle);

}  // namespace wavepatch::detail
