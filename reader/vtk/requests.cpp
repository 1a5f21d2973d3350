#include "reader/vtk/requests.hpp"

#include <vtkAlgorithm.h>
#include <vtkDataObjectTypes.h>
#include <vtkPartitionedDataSet.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <cmath>

#include "reader/vtk/block_data.hpp"
#include "reader/vtk/ranks.hpp"
#include "wavepatch/support/measuring.hpp"

namespace wavepatch::vtkio {

using Pipeline = vtkStreamingDemandDrivenPipeline;

double requested_time(vtkInformation* output) {
  return output->Has(Pipeline::UPDATE_TIME_STEP()) != 0 ? output->Get(Pipeline::UPDATE_TIME_STEP())
                                                        : -HUGE_VAL;
}

view::Piece requested_piece(vtkInformation* output) {
  return {Pipeline::GetUpdatePiece(output), std::max(Pipeline::GetUpdateNumberOfPieces(output), 1)};
}

void set_output_type(vtkInformation* output, int type) {
  vtkDataObject* current = vtkDataObject::GetData(output);
  if (current != nullptr && current->GetDataObjectType() == type) return;
  const auto fresh = vtkSmartPointer<vtkDataObject>::Take(vtkDataObjectTypes::NewDataObject(type));
  output->Set(vtkDataObject::DATA_OBJECT(), fresh);
}

void describe_pieces(vtkInformation* output) {
  output->Remove(Pipeline::WHOLE_EXTENT());
  output->Remove(Pipeline::UPDATE_EXTENT());
  output->Remove(vtkAlgorithm::CAN_PRODUCE_SUB_EXTENT());
  output->Set(vtkAlgorithm::CAN_HANDLE_PIECE_REQUEST(), 1);
}

void pad_partitions(vtkInformation* output) {
  auto* partitions = vtkPartitionedDataSet::GetData(output);
  if (partitions == nullptr) return;
  partitions->SetNumberOfPartitions(static_cast<unsigned>(
      max_over(requested_piece(output), partitions->GetNumberOfPartitions())));
}

void WholeExtents::describe(const ViewSession* session, const view::Measurement& part,
                            vtkInformation* output) {
  Box points;
  if (session != nullptr) {
    const LevelExtent level = level_extent(*session, part);
    points = level.points;
    output->Set(vtkDataObject::ORIGIN(), session->grid()->geometry.origin.data(), 3);
    output->Set(vtkDataObject::SPACING(), level.spacing.data(), 3);
  }
  if (std::ranges::count(announced_, points) == 0) announced_.push_back(points);
  output->Set(Pipeline::WHOLE_EXTENT(), to_extent(points).data(), 6);
  output->Set(Pipeline::UNRESTRICTED_UPDATE_EXTENT(), 1);
  output->Remove(vtkAlgorithm::CAN_HANDLE_PIECE_REQUEST());
  output->Set(vtkAlgorithm::CAN_PRODUCE_SUB_EXTENT(), 1);
}

void WholeExtents::follow(vtkInformation* output) const {
  if (output->Has(Pipeline::UPDATE_EXTENT()) == 0 || output->Has(Pipeline::WHOLE_EXTENT()) == 0)
    return;
  if (std::ranges::count(announced_, from_extent(output->Get(Pipeline::UPDATE_EXTENT()))) > 0) {
    output->Set(Pipeline::UPDATE_EXTENT(), output->Get(Pipeline::WHOLE_EXTENT()), 6);
  }
}

}  // namespace wavepatch::vtkio
