#include <cmath>

#include "reader/pipeline/amr_data.hpp"
#include "reader/pipeline/block_data.hpp"
#include "reader/pipeline/curvilinear_data.hpp"
#include "reader/pipeline/cut_cells.hpp"
#include "reader/pipeline/measuring.hpp"
#include "reader/pipeline/ranks.hpp"
#include "reader/pipeline/rotation.hpp"
#include "wavepatch/pipeline/output.hpp"
#include "wavepatch/support/rotation.hpp"

namespace wavepatch::vtkio {

SideOutput::SideOutput(PipelineReader& reader, Need need)
    : Output(reader),
      need_(std::move(need)),
      // The consumer needs memory too.
      most_bytes_(free_memory_for_each(reader.host_, reader.host_.piece_of_this_process()) / 2) {}

bool SideOutput::answer(Stage stage, Port& port) {
  reader_.take_settings();
  try {
    run(stage, port);
    return true;
  } catch (const std::exception& error) {
    reader_.host_.report_error(error.what());
    failed_ = true;
    return false;
  }
}

void SideOutput::run(Stage stage, Port& port) {
  const Need described = is_one_grid() ? Need{Need::Kind::exact_grid} : need_;
  if (stage == Stage::data_object) {
    reader_.host_.update_data_object();
    port.set_type(type());
  } else if (stage == Stage::information) {
    port.set_times(reader_.timeline().times());
    announced_.clear();
    describe(reader_.select_largest(described), port);
  } else if (stage == Stage::time_dependent_information) {
    if (is_one_grid()) describe(reader_.select(port.request().time, described), port);
  } else if (stage == Stage::update_extent) {
    follow_whole_extent(port);
  } else {
    read_on_all_ranks(port);
    failed_ = false;
  }
}

bool SideOutput::is_one_grid() const {
  return need_.kind == Need::Kind::exact_grid ||
         (need_.kind == Need::Kind::picture_block && reader_.mesh_.kind.empty());
}

DataType SideOutput::type() const {
  if (need_.kind == Need::Kind::exact_cells) return DataType::unstructured;
  // ParaView draws the volume of a curvilinear mesh from its cells, and outlines any mesh by one.
  if (!reader_.mesh_.kind.empty() &&
      (need_.kind == Need::Kind::picture_block || need_.kind == Need::Kind::outline))
    return DataType::unstructured;
  if (is_one_grid() && reader_.mesh_.is_amr) return DataType::image;
  return reader_.output_type(!is_one_grid() && need_.kind != Need::Kind::exact &&
                             need_.kind != Need::Kind::exact_boxes);
}

void SideOutput::describe(const Selected& selected, Port& port) {
  OutputLayout layout = is_one_grid() ? layout_of(selected) : OutputLayout();
  layout.takes_pieces = need_.kind != Need::Kind::exact_grid;
  port.set_layout(layout);
}

view::Measurement SideOutput::part_of(const Selected& selected) const {
  view::Measurement part = reader_.chosen_part();
  part.places = before_rotation(need_.places, selected.session.get());
  const GridInfo* grid = selected.session->grid();
  // ParaView shows a flat grid whole, whatever the plane.
  if (need_.plane && grid != nullptr && std::ranges::min(grid->geometry.points) > 1) {
    const auto [axis, index] = *need_.plane;
    Box plane = grid->geometry.extent(Centering::point);
    plane.lo[axis] = std::clamp<std::int64_t>(index, 0, plane.hi[axis] - 1);
    plane.hi[axis] = plane.lo[axis] + 1;
    part.region = plane;
  }
  return part;
}

void SideOutput::read_on_all_ranks(Port& port) {
  const Request request = port.request();
  std::size_t count = 0;
  const auto read = [&] {
    if (need_.is_only_picture()) {
      DataSets parts = read_picture(request);
      count = fill(port, type(), std::move(parts), reader_.current_);
      return;
    }
    const Selected selected = reader_.select(request.time, need_);
    // Without a picture, the status describes the step that was measured last.
    if (reader_.picture() == nullptr) {
      reader_.make_current(selected);
      reader_.part_shown_.reset();
    }
    count = fill(port, type(), {}, selected);
    if (selected.session) count = fill(port, type(), read_exact(selected, request), selected);
    if (!reader_.is_picture_) reader_.part_shown_ = reader_.chosen_part();
  };
  try {
    fail_together(reader_.host_, request.piece, read);
  } catch (const std::exception&) {
    fill(port, type(), {}, {request.time});
    throw;
  }
  if (type() == DataType::partitioned) pad_partitions(port, count);
}

DataSets SideOutput::read_picture(const Request& request) {
  reader_.prepare_picture(request.time, request.piece);
  const view::Picture* picture = reader_.picture();
  if (picture == nullptr) return {};
  const ViewSession& session = *reader_.current_.session;
  if (need_.kind == Need::Kind::picture_block && session.curvilinear() != nullptr)
    return {curvilinear_cells(session, picture->blocks, std::nullopt, [](double /*bytes*/) {})};
  const std::optional<view::Places> places = before_rotation(need_.places, &session);
  std::vector<view::Block> blocks;
  std::ranges::copy_if(picture->blocks, std::back_inserter(blocks), [&](const view::Block& block) {
    return !places || is_cut_by(block, places->planes);
  });
  DataSets parts = picture_meshes(session, blocks, reader_.part_type());
  if (need_.kind == Need::Kind::picture_with_seams && !picture->seams.points.empty()) {
    parts.push_back(seam_mesh(session, picture->seams));
  }
  // If a filter finds nothing in the picture but its field data, ParaView's writers and spreadsheet
  // choose to show only that.
  for (DataSet& part : parts) part.field_data().clear();
  return parts;
}

DataSets SideOutput::read_exact(const Selected& selected, const Request& request) {
  const ViewSession& session = *selected.session;
  if (need_.kind == Need::Kind::outline) {
    if (request.piece.index > 0) return {};
    if (session.amr() != nullptr) return box_outlines(*session.amr());
    if (session.mesh().points == 0) return {};
    const GridInfo* grid = session.grid();
    return {outline_mesh(grid != nullptr ? detail::bounds_of(detail::unrotated(grid->geometry))
                                         : session.mesh().bounds)};
  }
  const MemoryLimit limit{most_bytes_, reader_.settings_.progressive,
                          reader_.host_.piece_of_this_process()};
  const bool rectilinear = reader_.mesh_.rectilinear;
  view::Measurement part = part_of(selected);
  if (need_.kind == Need::Kind::exact_grid) {
    prepare_cache(need_.places || need_.plane ? 0 : HUGE_VAL);
    const auto requested = requested_part(session, part, request);
    return requested ? read_plain(session, *requested, type(), limit) : DataSets();
  }

  part.piece = request.piece;
  part.ghost_layers = request.ghost_layers;
  const bool in_picture = need_.kind == Need::Kind::picture_exact_at_places;
  const view::Focus focus = reader_.focus();
  const double bytes = in_picture
                           ? session.bytes_of_picture_exact_at(*part.places, focus, part.piece)
                           : session.bytes_of(part);
  prepare_cache(bytes);
  require_memory(session, part, bytes, limit);
  if (in_picture) {
    return picture_meshes(session, session.picture_exact_at(*part.places, focus, part.piece),
                          reader_.part_type());
  }
  if (need_.kind != Need::Kind::exact_cells) {
    return measured_meshes(session, session.measure(part),
                           rectilinear ? DataType::rectilinear : type());
  }
  const auto check_bytes = [&](double more) { require_memory(session, part, bytes + more, limit); };
  if (session.curvilinear() != nullptr)
    return {curvilinear_cells(session, session.measure(part), part.places, check_bytes)};
  return {cells_at(session, session.measure(part), *part.places, check_bytes)};
}

/// The cache helps a probe or slice that is moved. More than it holds would only pass through it.
void SideOutput::prepare_cache(double bytes) {
  const double size = reader_.picture_budget() / reader_.host_.piece_of_this_process().count;
  reader_.timeline().dataset().set_cache_bytes(
      reader_.is_picture_ && bytes <= size ? static_cast<std::size_t>(size) : 0);
}

}  // namespace wavepatch::vtkio
