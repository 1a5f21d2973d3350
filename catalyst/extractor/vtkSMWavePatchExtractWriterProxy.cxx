#include "vtkSMWavePatchExtractWriterProxy.h"

#include <vtkObjectFactory.h>
#include <vtkSMExtractsController.h>
#include <vtkSMPropertyHelper.h>

vtkStandardNewMacro(vtkSMWavePatchExtractWriterProxy);

bool vtkSMWavePatchExtractWriterProxy::Write(vtkSMExtractsController* controller) {
  vtkSMProxy* writer = this->GetSubProxy("Writer");
  vtkSMPropertyHelper(writer, "Step").Set(controller->GetTimeStep());
  vtkSMPropertyHelper(writer, "Time").Set(controller->GetTime());
  if (this->Controller != controller) ++this->Pass;
  this->Controller = controller;
  vtkSMPropertyHelper(writer, "Pass").Set(this->Pass);
  if (!this->Superclass::Write(controller)) return false;
  writer->UpdatePropertyInformation(writer->GetProperty("ErrorMessage"));
  const char* error = vtkSMPropertyHelper(writer, "ErrorMessage").GetAsString();
  return error == nullptr || *error == 0;
}
