#pragma once

#include "wavepatch/communicator.hpp"

class vtkMultiProcessController;

namespace wavepatch::vtkio {

/// Null for no controller or one of a single process, where MPI may not be running.
CommunicatorPtr communicator_of(vtkMultiProcessController* controller);

}  // namespace wavepatch::vtkio
