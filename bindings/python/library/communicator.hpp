#pragma once

#include <optional>

#include "wavepatch/communicator.hpp"

namespace wavepatch::python {

/// From mpi4py's Fortran handle, or from nothing for one process. It is all that differs between
/// the library with MPI and the one without.
CommunicatorPtr communicator_from(std::optional<int> handle);

}  // namespace wavepatch::python
