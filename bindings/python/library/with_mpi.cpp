#include "bindings/python/library/communicator.hpp"
#include "wavepatch/mpi.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::python {

CommunicatorPtr communicator_from(std::optional<int> handle) {
  if (!handle) return nullptr;
  if (!mpi_is_running()) {
    detail::reject(
        "MPI is not running, or mpi4py uses another MPI library than wavepatch was built with");
  }
  return mpi_communicator(MPI_Comm_f2c(*handle));
}

}  // namespace wavepatch::python
