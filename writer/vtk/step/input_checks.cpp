#include "wavepatch/vtk_step/input_checks.hpp"

#include <vtkAlgorithm.h>
#include <vtkDataObject.h>
#include <vtkInformation.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <cmath>

#include "wavepatch/support/text.hpp"

#include <filesystem>

namespace wavepatch::vtkio {
namespace {

using namespace detail;

void require_no_errors_before(vtkAlgorithm* consumer) {
  for (int port = 0; port < consumer->GetNumberOfInputPorts(); ++port) {
    for (int i = 0; i < consumer->GetNumberOfInputConnections(port); ++i) {
      vtkAlgorithm* producer = consumer->GetInputAlgorithm(port, i);
      if (producer == nullptr) continue;
      if (producer->GetErrorCode() != 0) {
        fail(ErrorKind::io, producer->GetClassName(), " failed; an earlier message has the cause");
      }
      require_no_errors_before(producer);
    }
  }
}

/// The extent around all ranks' extents, with the lower ends negated.
std::array<double, 6> reach(const Ranks& ranks, const int* extent) {
  std::array<double, 6> ends{};
  for (int i = 0; i < 6; ++i) {
    ends[i] = extent == nullptr ? -HUGE_VAL : (i % 2 == 0 ? -1.0 : 1.0) * extent[i];
  }
  ranks.max(ends);
  return ends;
}

}  // namespace

void require_whole_input(const Ranks& ranks, vtkAlgorithm* writer, bool allow_gaps) {
  vtkDataObject* data = writer->GetInputDataObject(0, 0);
  const bool empty = data == nullptr || data->GetNumberOfElements(vtkDataObject::POINT) == 0;
  // An error code alone may be left over from another time step.
  ranks.all_do([&] {
    if (empty) require_no_errors_before(writer);
  });
  const bool structured = !empty && data->GetExtentType() == VTK_3D_EXTENT;
  const std::array held = reach(
      ranks, structured ? data->GetInformation()->Get(vtkDataObject::DATA_EXTENT()) : nullptr);
  const std::array whole =
      reach(ranks, structured ? writer->GetInputInformation()->Get(
                                    vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT())
                              : nullptr);
  if (!allow_gaps && !std::equal(held.begin(), held.end(), whole.begin(), std::greater_equal<>())) {
    reject(
        "the input's pieces do not reach its whole extent, as when a reader has failed; turn on "
        "AllowGaps to write what there is");
  }
}

bool needs_ghosts(vtkAlgorithm* writer) {
  bool averages = false;
  for (vtkAlgorithm* stage = writer; stage != nullptr && stage->GetNumberOfInputPorts() > 0 &&
                                     stage->GetNumberOfInputConnections(0) > 0;
       stage = stage->GetInputAlgorithm()) {
    const bool takes_grid =
        stage->GetInputInformation()->Has(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT()) != 0;
    // Resample To Image has given wrong values when it was asked for ghosts.
    if (!takes_grid || stage->IsA("vtkResampleToImage") != 0) return false;
    averages = averages || stage->IsA("vtkCellDataToPointData") != 0;
  }
  return averages;
}

bool reads_from(vtkAlgorithm* algorithm, const std::string& path) {
  const char* source = algorithm->GetInformation()->Get(vtkDataObject::FIELD_NAME());
  if (algorithm->IsA("vtkWavePatchReader") + algorithm->IsA("vtkWavePatchSideOutput") > 0 &&
      source != nullptr) {
    std::error_code ignored;
    return std::filesystem::equivalent(source, path, ignored) ||
           std::filesystem::equivalent(source, path + "/manifest.json", ignored);
  }
  for (int port = 0; port < algorithm->GetNumberOfInputPorts(); ++port) {
    for (int i = 0; i < algorithm->GetNumberOfInputConnections(port); ++i) {
      vtkAlgorithm* input = algorithm->GetInputAlgorithm(port, i);
      if (input != nullptr && reads_from(input, path)) return true;
    }
  }
  return false;
}

}  // namespace wavepatch::vtkio
