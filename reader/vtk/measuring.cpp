#include "reader/vtk/measuring.hpp"

#include <vtkStreamingDemandDrivenPipeline.h>

#include "reader/vtk/block_data.hpp"
#include "reader/vtk/requests.hpp"

namespace wavepatch::vtkio {

double read_plain(const Selected& selected, view::Measurement part, bool rectilinear,
                  const MemoryLimit& limit, vtkInformation* output) {
  vtkDataObject* data = vtkDataObject::GetData(output);
  set_meshes(data, {}, selected.time, rectilinear);
  if (!selected.session) return 0;
  const ViewSession& session = *selected.session;
  const int* extent = output->Get(vtkStreamingDemandDrivenPipeline::UPDATE_EXTENT());
  const auto requested = requested_part(
      session, part, extent != nullptr ? from_extent(extent) : Box(), requested_piece(output));
  if (!requested) return 0;
  part = *requested;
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
