#include "vtkPVWavePatchReader.h"

#include <vtkAlgorithmOutput.h>
#include <vtkCompositeRepresentation.h>
#include <vtkInformation.h>
#include <vtkInformationDoubleKey.h>
#include <vtkObjectFactory.h>
#include <vtkPVPostFilter.h>
#include <vtkSISourceProxy.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <map>

#include "paraview-plugin/proxy/picked_cells.hpp"
#include "vtkWavePatchSideOutput.h"
#include "wavepatch/proxy/messages.hpp"

using namespace wavepatch::pv;
using wavepatch::vtkio::Need;

struct vtkPVWavePatchReader::Routes {
  struct Output {
    vtkNew<vtkWavePatchSideOutput> data;
    /// ParaView has one after every output, to convert arrays as filters ask.
    vtkNew<vtkPVPostFilter> converter;
    bool is_needed = false;
    vtkMTimeType decided_at = 0;
    bool is_named = false;
  };
  /// Consumers with the same need share the data.
  std::map<std::string, Output> by_need;
  Found found{};
};

namespace {

/// A composite representation hands its input on to its parts, and has none itself.
vtkAlgorithm* active_part_of(vtkAlgorithm* representation) {
  auto* composite = vtkCompositeRepresentation::SafeDownCast(representation);
  vtkAlgorithm* active = composite != nullptr ? composite->GetActiveRepresentation() : nullptr;
  return active != nullptr ? active : representation;
}

vtkInformation* requests_of(vtkObject* source_proxy) {
  vtkAlgorithmOutput* port = vtkSISourceProxy::SafeDownCast(source_proxy)->GetOutputPort(0);
  return port->GetProducer()->GetOutputInformation(port->GetIndex());
}

}  // namespace

vtkStandardNewMacro(vtkPVWavePatchReader);

vtkPVWavePatchReader::vtkPVWavePatchReader() : Routing(std::make_unique<Routes>()) {}

vtkPVWavePatchReader::~vtkPVWavePatchReader() = default;

void vtkPVWavePatchReader::SetScene(const char* text) {
  this->GetPipelineReader().set_scene(parse_scene(text));
}

vtkAlgorithmOutput* vtkPVWavePatchReader::GetOutputFor(const char* text) {
  Routes::Output& output = this->Routing->by_need[text];
  output.is_named = true;
  if (output.decided_at != this->GetPropertiesMTime()) {
    const Need need = this->GetPipelineReader().simplify(parse_need(text));
    output.decided_at = this->GetPropertiesMTime();
    output.is_needed = need.kind != Need::Kind::picture;
    output.data->SetNeed(this, need);
    output.converter->SetInputConnection(output.data->GetOutputPort());
  }
  return output.is_needed ? output.converter->GetOutputPort() : nullptr;
}

/// False if none of the port's connections comes from this reader.
bool vtkPVWavePatchReader::Reconnect(vtkAlgorithm* consumer, int port, vtkAlgorithmOutput* output) {
  std::vector<vtkSmartPointer<vtkAlgorithm>> producers;
  std::vector<vtkAlgorithmOutput*> inputs;
  bool found = false;
  bool differs = false;
  for (int i = 0; i < consumer->GetNumberOfInputConnections(port); ++i) {
    vtkAlgorithmOutput*& input = inputs.emplace_back(consumer->GetInputConnection(port, i));
    if (input == nullptr) continue;
    vtkAlgorithm* source = producers.emplace_back(input->GetProducer());
    if (source->IsA("vtkPVPostFilter") != 0) source = source->GetInputAlgorithm();
    auto* side = vtkWavePatchSideOutput::SafeDownCast(source);
    if ((side != nullptr ? side->GetReader() : source) != this) continue;
    found = true;
    differs = std::exchange(input, output) != output || differs;
  }
  for (std::size_t i = 0; differs && i < inputs.size(); ++i) {
    i == 0 ? consumer->SetInputConnection(port, inputs[i])
           : consumer->AddInputConnection(port, inputs[i]);
  }
  return found;
}

void vtkPVWavePatchReader::DropOutputs(vtkObject* filter) {
  auto* proxy = vtkSIProxy::SafeDownCast(filter);
  auto* algorithm = vtkAlgorithm::SafeDownCast(proxy != nullptr ? proxy->GetVTKObject() : nullptr);
  if (algorithm == nullptr) return;
  for (int port = 0; port < algorithm->GetNumberOfOutputPorts(); ++port)
    algorithm->GetOutputInformation(port)->Remove(vtkDataObject::DATA_OBJECT());
  algorithm->Modified();
}

void vtkPVWavePatchReader::Route(vtkObject* own, vtkObject* consumer, int port, const char* need) {
  vtkAlgorithmOutput* output = this->GetOutputFor(need);
  if (output == nullptr) output = vtkSISourceProxy::SafeDownCast(own)->GetOutputPort(0);
  auto* proxy = vtkSIProxy::SafeDownCast(consumer);
  auto* algorithm = vtkAlgorithm::SafeDownCast(proxy != nullptr ? proxy->GetVTKObject() : nullptr);
  if (algorithm == nullptr) return;
  if (algorithm->IsA("vtkPVDataRepresentation") != 0) {
    // Setting even the same connection again would drop the data that it draws.
    vtkAlgorithm* active = active_part_of(algorithm);
    if (active->GetNumberOfInputConnections(port) != 1 ||
        active->GetInputConnection(port, 0) != output) {
      algorithm->SetInputConnection(port, output);
    }
    return;
  }
  // A filter's property does not tell which port it sets. A writer has ParaView's filters before
  // it.
  while (algorithm != nullptr && algorithm->IsA("vtkPVPostFilter") == 0) {
    bool found = false;
    for (int i = 0; i < algorithm->GetNumberOfInputPorts(); ++i) {
      found = this->Reconnect(algorithm, i, output) || found;
    }
    if (found || proxy->IsA("vtkSIWriterProxy") == 0 ||
        algorithm->GetTotalNumberOfInputConnections() == 0)
      return;
    algorithm = algorithm->GetInputAlgorithm();
  }
}

void vtkPVWavePatchReader::EndRoutes(vtkObject* own) {
  std::erase_if(this->Routing->by_need, [](const auto& entry) { return !entry.second.is_named; });
  for (auto& [need, output] : this->Routing->by_need) {
    output.is_named = false;
    output.converter->GetOutputInformation(0)->CopyEntry(
        requests_of(own), vtkStreamingDemandDrivenPipeline::UPDATE_TIME_STEP());
  }
}

void vtkPVWavePatchReader::SetRequestedTime(vtkObject* own, double time) {
  requests_of(own)->Set(vtkStreamingDemandDrivenPipeline::UPDATE_TIME_STEP(), time);
}

double* vtkPVWavePatchReader::Locate(vtkObject* representation, int block, int process,
                                     vtkIdType id, bool is_cell) {
  vtkDataObject* data =
      active_part_of(vtkAlgorithm::SafeDownCast(representation))->GetInputDataObject(0, 0);
  this->Routing->found = locate_picked(data, {block, process, id}, is_cell);
  return this->Routing->found.data();
}
