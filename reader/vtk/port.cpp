#include "reader/vtk/port.hpp"

#include <vtkAlgorithm.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkOverlappingAMR.h>
#include <vtkPartitionedDataSet.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <cmath>

#include "reader/vtk/amr.hpp"
#include "reader/vtk/data_sets.hpp"

namespace wavepatch::vtkio {
namespace {

using Pipeline = vtkStreamingDemandDrivenPipeline;

class VtkPort final : public Port {
 public:
  explicit VtkPort(vtkInformation* port) : port_(port) {}

  Request request() override {
    const bool has_time = port_->Has(Pipeline::UPDATE_TIME_STEP()) != 0;
    const int* extent = port_->Get(Pipeline::UPDATE_EXTENT());
    return {
        has_time ? port_->Get(Pipeline::UPDATE_TIME_STEP()) : -HUGE_VAL,
        {Pipeline::GetUpdatePiece(port_), std::max(Pipeline::GetUpdateNumberOfPieces(port_), 1)},
        Pipeline::GetUpdateGhostLevel(port_),
        extent != nullptr ? from_extent(extent) : Box()};
  }

  void set_type(DataType type) override {
    vtkDataObject* current = vtkDataObject::GetData(port_);
    if (current != nullptr && current->IsA(class_name(type)) != 0) return;
    port_->Set(vtkDataObject::DATA_OBJECT(), new_data_object(type));
  }

  void set_times(const std::vector<double>& times) override {
    port_->Set(Pipeline::TIME_STEPS(), times.data(), static_cast<int>(times.size()));
    port_->Set(Pipeline::TIME_RANGE(), std::array{times.front(), times.back()}.data(), 2);
    port_->Set(Pipeline::TIME_DEPENDENT_INFORMATION(), 1);
  }

  void set_layout(const OutputLayout& layout) override {
    const auto pieces = vtkAlgorithm::CAN_HANDLE_PIECE_REQUEST();
    const auto extents = vtkAlgorithm::CAN_PRODUCE_SUB_EXTENT();
    port_->Remove(layout.takes_pieces ? extents : pieces);
    port_->Set(layout.takes_pieces ? pieces : extents, 1);
    if (!layout.whole_extent) {
      port_->Remove(Pipeline::WHOLE_EXTENT());
      port_->Remove(Pipeline::UPDATE_EXTENT());
      return;
    }
    port_->Set(Pipeline::WHOLE_EXTENT(), to_extent(*layout.whole_extent).data(), 6);
    port_->Set(Pipeline::UNRESTRICTED_UPDATE_EXTENT(), 1);
    port_->Set(vtkDataObject::ORIGIN(), layout.origin.data(), 3);
    port_->Set(vtkDataObject::SPACING(), layout.spacing.data(), 3);
    port_->Set(vtkDataObject::DIRECTION(), layout.direction.data(), 9);
  }

  void request_whole_extent() override {
    const int* whole = port_->Get(Pipeline::WHOLE_EXTENT());
    if (whole != nullptr && port_->Has(Pipeline::UPDATE_EXTENT()) != 0) {
      port_->Set(Pipeline::UPDATE_EXTENT(), whole, 6);
    }
  }

  void set_data(const DataSets& parts, double time) override {
    vtkDataObject* data = vtkDataObject::GetData(port_);
    data->Initialize();
    if (auto* partitions = vtkPartitionedDataSet::SafeDownCast(data)) {
      for (unsigned i = 0; i < parts.size(); ++i) partitions->SetPartition(i, to_vtk(parts[i]));
    } else if (auto* amr = vtkOverlappingAMR::SafeDownCast(data)) {
      set_amr_blocks(parts, amr);
    } else if (!parts.empty()) {
      data->ShallowCopy(to_vtk(parts[0]));
    }
    data->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), time);
  }

  void set_partition_count(std::size_t count) override {
    vtkPartitionedDataSet::GetData(port_)->SetNumberOfPartitions(static_cast<unsigned>(count));
  }

 private:
  vtkInformation* port_;
};

}  // namespace

bool answer_request(Output& output, vtkInformation* request, vtkInformationVector* ports) {
  // In the order of Stage.
  const std::array keys{Pipeline::REQUEST_DATA_OBJECT(), Pipeline::REQUEST_INFORMATION(),
                        Pipeline::REQUEST_TIME_DEPENDENT_INFORMATION(),
                        Pipeline::REQUEST_UPDATE_EXTENT(), Pipeline::REQUEST_DATA()};
  VtkPort port(ports->GetInformationObject(0));
  for (std::size_t stage = 0; stage < keys.size(); ++stage) {
    if (request->Has(keys[stage]) != 0) return output.answer(static_cast<Stage>(stage), port);
  }
  return true;
}

}  // namespace wavepatch::vtkio
