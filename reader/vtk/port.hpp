#pragma once

#include "wavepatch/pipeline/output.hpp"

class vtkInformation;
class vtkInformationVector;

namespace wavepatch::vtkio {

/// Has `output` answer a request of VTK's pipeline. False if that has to stop.
bool answer_request(Output& output, vtkInformation* request, vtkInformationVector* ports);

}  // namespace wavepatch::vtkio
