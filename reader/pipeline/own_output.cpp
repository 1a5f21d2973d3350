#include "reader/pipeline/amr_data.hpp"
#include "reader/pipeline/block_data.hpp"
#include "reader/pipeline/measuring.hpp"
#include "reader/pipeline/ranks.hpp"
#include "wavepatch/pipeline/output.hpp"

namespace wavepatch::vtkio {

bool OwnOutput::answer(Stage stage, Port& port) {
  reader_.take_settings();
  if (stage == Stage::data_object) {
    // There is an output even if the dataset cannot be opened, since ParaView relies on one.
    reader_.open();
    port.set_type(reader_.output_type(reader_.is_picture_));
    return true;
  }
  if (stage == Stage::data) {
    reader_.usage_elsewhere_ = {};
    return reader_.is_picture_ ? read_picture(port) : read_chosen_part(port);
  }
  return reader_.attempt([&] {
    if (stage == Stage::update_extent) return follow_whole_extent(port);
    Selected selected;
    if (stage == Stage::information) {
      port.set_times(reader_.timeline().times());
      announced_.clear();
      // The step is not known yet, and some filters crop to the extent that they hear of now.
      selected = reader_.select_largest();
    }
    describe(selected.session ? selected : reader_.select(port.request().time), port);
  });
}

void OwnOutput::describe(const Selected& selected, Port& port) {
  if (const GridInfo* grid = selected.session ? selected.session->grid() : nullptr) {
    reader_.max_level_ = grid->max_level();
    reader_.grid_points_ = grid->geometry.extent(Centering::point);
  }
  if (const AmrInfo* mesh = selected.session ? selected.session->amr() : nullptr) {
    reader_.max_level_ = 0;
    reader_.grid_points_ = {{}, finest_points(*mesh)};
  }
  if (const CurvilinearInfo* mesh = selected.session ? selected.session->curvilinear() : nullptr) {
    reader_.max_level_ = mesh->max_level;
    reader_.grid_points_ = selected.session->extent_of({});
  }
  port.set_layout(has_extent(reader_.output_type(reader_.is_picture_)) ? layout_of(selected)
                                                                       : OutputLayout());
}

bool OwnOutput::read_chosen_part(Port& port) {
  const Request request = port.request();
  // In symmetric mode, a script may update the reader on some ranks alone.
  const view::Piece together = reader_.settings_.always_whole ? view::Piece() : request.piece;
  const MemoryLimit limit{free_memory_for_each(reader_.host_, together)};
  const Selected& current = reader_.current_;
  const DataType type = reader_.output_type(false);
  std::size_t count = 0;
  const auto read = [&] {
    reader_.part_shown_.reset();
    reader_.make_current(reader_.select(request.time));
    if (current.session && current.session->shown() != nullptr) {
      reader_.current_.session.reset();  // To let go of its picture.
      reader_.make_current(reader_.select(current.time));
    }
    reader_.timeline().dataset().set_cache_bytes(0);
    port.set_data({}, current.time);
    std::optional<view::Measurement> part = reader_.chosen_part();
    part->piece = request.piece;
    if (!reader_.mesh_.kind.empty()) part->ghost_layers = request.ghost_layers;
    if (!current.session) {
      part.reset();
    } else if (has_extent(type)) {
      part = requested_part(*current.session, reader_.chosen_part(), request);
    }
    if (part) {
      count = fill(port, type, read_plain(*current.session, *part, type, limit), current);
    }
    reader_.part_bytes_ = part ? current.session->bytes_of(*part) : 0;
    reader_.part_shown_ = reader_.chosen_part();
  };
  if (reader_.attempt([&] { fail_together(reader_.host_, together, read); })) {
    if (type == DataType::partitioned && together.count > 1) pad_partitions(port, count);
    return true;
  }
  port.set_data({}, current.time);
  return false;
}

bool OwnOutput::read_picture(Port& port) {
  const Request request = port.request();
  const DataType type = reader_.output_type(true);
  std::size_t count = 0;
  const auto read = [&] {
    reader_.prepare_picture(request.time, request.piece);
    DataSets parts;
    if (const view::Picture* picture = reader_.picture()) {
      parts = picture_meshes(*reader_.current_.session,
                             picture->surface.empty() ? picture->blocks : picture->surface,
                             reader_.part_type());
    }
    count = fill(port, type, std::move(parts), reader_.current_);
  };
  reader_.failed_ = !reader_.attempt([&] { fail_together(reader_.host_, request.piece, read); });
  if (type == DataType::partitioned) pad_partitions(port, count);
  reader_.sum_usage_over_ranks();
  return !reader_.failed_;
}

}  // namespace wavepatch::vtkio
