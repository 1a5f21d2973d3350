#include "wavepatch/vtk_step/communicator.hpp"

#include <vtkMultiProcessController.h>
#ifdef WAVEPATCH_VTK_HAS_MPI
#include <vtkMPI.h>
#include <vtkMPICommunicator.h>
#endif

#include "wavepatch/mpi.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::vtkio {

CommunicatorPtr communicator_of(vtkMultiProcessController* controller) {
  if (controller == nullptr || controller->GetNumberOfProcesses() <= 1) return nullptr;
  require_thread_may_call_mpi();
#ifdef WAVEPATCH_VTK_HAS_MPI
  if (auto* mpi = vtkMPICommunicator::SafeDownCast(controller->GetCommunicator())) {
    return mpi_communicator(*mpi->GetMPIComm()->GetHandle());
  }
#endif
  detail::fail(ErrorKind::unsupported, "several processes need an MPI controller, not a ",
               controller->GetClassName());
}

}  // namespace wavepatch::vtkio
