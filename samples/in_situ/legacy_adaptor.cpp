#include "legacy_adaptor.hpp"

#include <vtkCPDataDescription.h>
#include <vtkCPInputDataDescription.h>
#include <vtkCPPythonScriptV2Pipeline.h>
#include <vtkFloatArray.h>
#include <vtkImageData.h>
#include <vtkPointData.h>
#include <vtkUnsignedCharArray.h>

namespace {

template <class Array, class T>
void add_array(vtkImageData* image, const char* name, const std::vector<T>& values) {
  vtkNew<Array> array;
  array->SetName(name);
  array->SetArray(const_cast<T*>(values.data()), std::ssize(values), 1);
  image->GetPointData()->AddArray(array);
}

}  // namespace

bool LegacyAdaptor::add_script(const std::string& path) {
  vtkNew<vtkCPPythonScriptV2Pipeline> pipeline;
  return pipeline->Initialize(path.c_str()) && processor->AddPipeline(pipeline) != 0;
}

bool LegacyAdaptor::execute(const GrayScott& solver, int size, std::int64_t iteration) {
  vtkNew<vtkCPDataDescription> description;
  description->AddInput("grid");
  description->SetTimeData(static_cast<double>(iteration), iteration);
  if (processor->RequestDataDescription(description) == 0) return true;

  std::array<int, 6> extent{};
  for (int axis = 0; axis < 3; ++axis) {
    extent[2 * axis] = static_cast<int>(solver.array().lo[axis]);
    extent[2 * axis + 1] = static_cast<int>(solver.array().hi[axis] - 1);
  }
  vtkNew<vtkImageData> image;
  image->SetExtent(extent.data());
  if (ghosts_.empty()) ghosts_ = ghost_flags(solver);
  add_array<vtkFloatArray>(image, "U", solver.u());
  add_array<vtkFloatArray>(image, "V", solver.v());
  add_array<vtkUnsignedCharArray>(image, "vtkGhostType", ghosts_);

  vtkCPInputDataDescription* input = description->GetInputDescriptionByName("grid");
  input->SetGrid(image);
  input->SetWholeExtent(-1, size, -1, size, -1, size);
  return processor->CoProcess(description) != 0;
}
