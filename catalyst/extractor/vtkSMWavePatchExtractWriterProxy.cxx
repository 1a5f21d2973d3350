#include "vtkSMWavePatchExtractWriterProxy.h"

#include <vtkObjectFactory.h>
#include <vtkSMExtractsController.h>
#include <vtkSMPropertyHelper.h>

vtkStandardNewMacro(vtkSMWavePatchExtractWriterProxy);

bool vtkSMWavePatchExtractWriterProxy::Write(vtkSMExtractsController* controller) {
  vtkSMProxy* writer = this->GetSubProxy("Writer");
  vtkSMPropertyHelper(writer, "Step").Set(controller->GetTimeStep());
  vtkSMPropertyHelper(writer, "Time").Set(controller->GetTime());
  return this->Superclass::Write(controller);
}
