#pragma once

#include <mpi.h>

#include "wavepatch/communicator.hpp"

namespace wavepatch {

/// The ranks of `handle`, which stays the caller's and must be valid whenever the result is used.
/// MPI_COMM_NULL is an Error.
CommunicatorPtr mpi_communicator(MPI_Comm handle);

/// MPI_COMM_NULL for one process on its own. It throws if the communicator is not MPI's.
MPI_Comm mpi_handle(const CommunicatorPtr& communicator);

/// True between MPI_Init and MPI_Finalize.
bool mpi_is_running();
/// Throws if MPI is running and this thread may not call it. It does not communicate.
void require_thread_may_call_mpi();
/// Has MPI_Finalize call `action`, if MPI is running. It is the last moment at which all ranks
/// meet.
void at_mpi_finalize(std::function<void()> action);

}  // namespace wavepatch
