#pragma once

#include <mpi.h>

class vtkMultiProcessController;

namespace wavepatch::vtkio {

/// MPI_COMM_NULL for no controller or one of a single process, where MPI may not be running.
MPI_Comm communicator_of(vtkMultiProcessController* controller);

}  // namespace wavepatch::vtkio
