#include "vtkWavePatchSideOutput.h"

#include <vtkDataObject.h>
#include <vtkErrorCode.h>
#include <vtkInformation.h>
#include <vtkObjectFactory.h>

#include "reader/vtk/port.hpp"

vtkStandardNewMacro(vtkWavePatchSideOutput);

vtkWavePatchSideOutput::vtkWavePatchSideOutput() {
  this->SetNumberOfInputPorts(0);
}

vtkWavePatchSideOutput::~vtkWavePatchSideOutput() = default;

void vtkWavePatchSideOutput::SetNeed(vtkWavePatchReader* reader,
                                     const wavepatch::vtkio::Need& need) {
  // Where the writer looks for the datasets that feed it.
  this->GetInformation()->CopyEntry(reader->GetInformation(), vtkDataObject::FIELD_NAME());
  this->Reader = reader;
  this->FollowsPicture = need.follows_picture();
  this->Output.emplace(reader->GetPipelineReader(), need);
  this->Modified();
}

vtkMTimeType vtkWavePatchSideOutput::GetMTime() {
  // VTK takes an output that has failed as up to date, and would hand it on the next time.
  if (this->Output && this->Output->has_failed()) this->Modified();
  const vtkMTimeType own = this->Superclass::GetMTime();
  if (this->Reader == nullptr) return own;
  return std::max(
      own, this->FollowsPicture ? this->Reader->GetMTime() : this->Reader->GetPropertiesMTime());
}

vtkTypeBool vtkWavePatchSideOutput::ProcessRequest(vtkInformation* request,
                                                   vtkInformationVector** /*inputs*/,
                                                   vtkInformationVector* outputs) {
  if (this->Reader == nullptr) {
    vtkErrorMacro(<< "the reader has been deleted");
    this->SetErrorCode(vtkErrorCode::FileFormatError);
    return 0;
  }
  const bool answered = wavepatch::vtkio::answer_request(*this->Output, request, outputs);
  this->ErrorCode =
      this->Output->has_failed() ? vtkErrorCode::FileFormatError : vtkErrorCode::NoError;
  return answered ? 1 : 0;
}
