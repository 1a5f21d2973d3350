#include "reader/vtk/measuring.hpp"

#include <vtkAlgorithm.h>
#include <vtkDataObjectTypes.h>
#include <vtkPartitionedDataSet.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <cmath>

#include "core/geometry/level_mesh.hpp"
#include "core/util/text.hpp"
#include "reader/vtk/block_data.hpp"
#include "reader/vtk/ranks.hpp"

namespace wavepatch::vtkio {
namespace {

using namespace detail;
using Pipeline = vtkStreamingDemandDrivenPipeline;

[[noreturn]] void refuse_size(const ViewSession& session, const view::Measurement& part,
                              double bytes, const MemoryLimit& limit) {
  const std::string sizes =
      concat(byte_size(bytes), " of memory, and ", byte_size(limit.bytes), " are available; ",
             limit.is_progressive ? "turn Progressive off and " : "");
  const char* why =
      limit.is_progressive ? "what is measured or saved has full resolution, but " : "";
  if (session.grid() == nullptr) {
    fail(ErrorKind::out_of_memory, why, "the particles need ", sizes,
         "choose a smaller Fraction or fewer arrays, or use more ranks");
  }
  // With Progressive off the whole level is read, and one that only just fits is no help.
  const double room = limit.is_progressive ? limit.bytes : limit.bytes / 2;
  const double whole =
      limit.is_progressive ? session.bytes_of({}) / piece_of_this_process().count : bytes;
  const auto flat = static_cast<int>(std::ranges::count(session.grid()->geometry.points, 1));
  const int coarsest = session.grid()->max_level();
  int level = part.level + 1;
  while (level <= coarsest && std::ldexp(whole, (3 - flat) * (part.level - level)) > room) ++level;
  fail(ErrorKind::out_of_memory, why, "level ", part.level, " needs ", sizes,
       level <= coarsest ? concat("set Level to ", level, ", ") : "",
       "choose a smaller Region or fewer arrays, or use more ranks");
}

}  // namespace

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
    points = session->extent_of({part.level, part.region}).at_level(part.level);
    const Geometry& grid = session->grid()->geometry;
    output->Set(vtkDataObject::ORIGIN(), grid.origin.data(), 3);
    output->Set(vtkDataObject::SPACING(),
                LevelMesh{part.level, points}.geometry(grid).spacing.data(), 3);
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

void require_memory(const ViewSession& session, const view::Measurement& part, double bytes,
                    const MemoryLimit& limit) {
  if (bytes > limit.bytes) refuse_size(session, part, bytes, limit);
}

double read_plain(const Selected& selected, view::Measurement part, bool rectilinear,
                  const MemoryLimit& limit, vtkInformation* output) {
  vtkDataObject* data = vtkDataObject::GetData(output);
  set_meshes(data, {}, selected.time, rectilinear);
  if (!selected.session) return 0;
  const ViewSession& session = *selected.session;
  if (session.grid() == nullptr) {
    part.piece = requested_piece(output);
  } else {
    const Box wanted = from_extent(output->Get(Pipeline::UPDATE_EXTENT()));
    const Box points = session.extent_of(part).at_level(part.level).intersection(wanted);
    if (points.empty()) return 0;
    part = {part.level, at_level_zero(points, part.level)};
  }
  const double bytes = session.bytes_of(part);
  require_memory(session, part, bytes, limit);
  try {
    set_meshes(data, measured_meshes(session, session.measure(part), rectilinear), selected.time,
               rectilinear);
  } catch (const std::bad_alloc&) {
    refuse_size(session, part, bytes, limit);
  }
  return bytes;
}

}  // namespace wavepatch::vtkio
