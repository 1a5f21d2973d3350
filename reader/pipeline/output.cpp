#include "wavepatch/pipeline/output.hpp"

#include "core/geometry/level_mesh.hpp"
#include "reader/pipeline/ranks.hpp"
#include "reader/pipeline/rotation.hpp"

namespace wavepatch::vtkio {

OutputLayout Output::layout_of(const Selected& selected) {
  OutputLayout layout{.whole_extent = Box(), .takes_pieces = false};
  if (selected.session) {
    const view::Measurement part = reader_.chosen_part();
    layout.whole_extent = selected.session->extent_of(part).at_level(part.level);
    if (const GridInfo* grid = selected.session->grid()) {
      layout.origin = grid->geometry.origin;
      layout.spacing =
          detail::LevelMesh{part.level, *layout.whole_extent}.geometry(grid->geometry).spacing;
      layout.direction = grid->geometry.direction;
    }
  }
  if (std::ranges::count(announced_, layout.whole_extent) == 0) {
    announced_.push_back(*layout.whole_extent);
  }
  return layout;
}

/// A consumer that asks for all of another step's extent means all of this step's.
void Output::follow_whole_extent(Port& port) const {
  if (std::ranges::count(announced_, port.request().extent) > 0) port.request_whole_extent();
}

std::size_t Output::fill(Port& port, DataType type, DataSets parts, const Selected& of) const {
  rotate(parts, of.session.get());
  // ParaView cannot merge what its ranks draw if one of them has no partition at all.
  if (type == DataType::partitioned && parts.empty())
    parts.push_back({reader_.mesh_.is_amr ? DataType::image : reader_.part_type()});
  port.set_data(parts, of.time);
  return parts.size();
}

void Output::pad_partitions(Port& port, std::size_t count) const {
  port.set_partition_count(static_cast<std::size_t>(
      max_over(reader_.host_, port.request().piece, static_cast<double>(count))));
}

}  // namespace wavepatch::vtkio
