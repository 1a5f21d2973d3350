#include "writer/vtk/step/communicator.hpp"

#include <vtkMultiProcessController.h>
#ifdef WAVEPATCH_VTK_HAS_MPI
#include <vtkMPI.h>
#include <vtkMPICommunicator.h>
#endif

#include "core/util/text.hpp"
#include "writer/adapt/mpi_thread.hpp"

namespace wavepatch::vtkio {

MPI_Comm communicator_of(vtkMultiProcessController* controller) {
  if (controller == nullptr || controller->GetNumberOfProcesses() <= 1) return MPI_COMM_NULL;
  adapt::require_thread_may_call_mpi();
#ifdef WAVEPATCH_VTK_HAS_MPI
  if (auto* mpi = vtkMPICommunicator::SafeDownCast(controller->GetCommunicator())) {
    return *mpi->GetMPIComm()->GetHandle();
  }
#endif
  detail::fail(ErrorKind::unsupported, "several processes need an MPI controller, not a ",
               controller->GetClassName());
}

}  // namespace wavepatch::vtkio
