// Which step, mesh and arrays the reader has open.
#include <utility>

#include "wavepatch/pipeline/reader.hpp"

#include "wavepatch/support/amr.hpp"
#include "wavepatch/support/location.hpp"

namespace wavepatch::vtkio {

using namespace detail;

void PipelineReader::take_settings() {
  ReaderSettings settings = host_.settings();
  if (settings.location != settings_.location) reload();
  settings.memory_budget = std::clamp(settings.memory_budget, 1.0, 1e12);
  settings.pixels_per_cell = std::max(settings.pixels_per_cell, 0.01);
  settings_ = std::move(settings);
}

bool PipelineReader::attempt(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const std::exception& error) {
    if (std::exchange(last_error_, error.what()) != error.what()) host_.report_error(last_error_);
    return false;
  }
}

void PipelineReader::reload() {
  current_ = {};
  timeline_.reset();
}

bool PipelineReader::has_new_steps() {
  take_settings();
  try {
    if (!timeline_) return Dataset(settings_.location).step_count() > 0;
    return Dataset(timeline_->dataset()).refresh();
  } catch (const Error&) {
    return false;  // It is asked again and again, and the steps that are open may still be read.
  }
}

void PipelineReader::open() {
  last_error_.clear();
  mesh_ = {settings_.grid, settings_.particles};
  is_picture_ = failed_ = false;
  attempt([&] {
    if (settings_.location.empty()) reject("FileName is not set");
    if (!timeline_) timeline_.emplace(settings_.location, ReadOptions{});
    const Contents contents = contents_of(timeline_->ends());
    host_.list_meshes(contents);
    refinements_ = contents.refinements;
    for (const auto& [kind, name] : contents.arrays) host_.list_array(kind, name);
    mesh_ = MeshChoice::of(timeline_->ends(), settings_.grid, settings_.particles);
    if (!settings_.progressive || settings_.always_whole) return;
    // ParaView draws no volume of many partitions, however small they are.
    is_picture_ = mesh_.is_amr;
    if (is_picture_) return;
    // A mesh that the first and last steps lack may be of any size.
    const auto largest = select_largest().session;
    is_picture_ = !largest || !largest->is_small(settings_.memory_budget * (1 << 20) / 2,
                                                 is_web_url(settings_.location));
  });
}

Timeline& PipelineReader::timeline() {
  if (!timeline_) throw std::runtime_error(last_error_);
  return *timeline_;
}

bool PipelineReader::is_picture() {
  host_.update_data_object();
  return is_picture_;
}

DataType PipelineReader::output_type(bool partitioned) const {
  if (!mesh_.particles.empty() || mesh_.kind == kUnstructuredKind) return part_type();
  if (partitioned || (mesh_.kind == kCurvilinearKind && mesh_.needs_partitions))
    return DataType::partitioned;
  if (has_boxes()) return mesh_.needs_partitions ? DataType::partitioned : DataType::amr;
  return part_type();
}

DataType PipelineReader::part_type() const {
  if (!mesh_.particles.empty() || mesh_.is_poly_data) return DataType::poly_data;
  if (mesh_.kind == kUnstructuredKind) return DataType::unstructured;
  if (mesh_.kind == kCurvilinearKind) return DataType::structured;
  return mesh_.rectilinear ? DataType::rectilinear : DataType::image;
}

bool PipelineReader::has_boxes() const {
  return mesh_.is_amr && !form_for({}).resampled;
}

view::Content PipelineReader::form_for(const Need& need) const {
  view::Content form{.fill_as_nan = settings_.fill_as_nan};
  if (!mesh_.is_amr) return form;
  if (!settings_.progressive && settings_.refinement >= 0) form.refinement = settings_.refinement;
  form.resampled =
      (!settings_.progressive && settings_.resample) || need.kind == Need::Kind::exact_grid;
  if (settings_.point_values) form.point_values = view::PointValues::as_well;
  if (need.wants_point_values) form.point_values = view::PointValues::instead;
  return form;
}

/// Of the first and the last step. It has no session if both lack the mesh.
Selected PipelineReader::select_largest(const Need& need) {
  return {.session = mesh_.largest(timeline().ends(), std::bind_front(&Host::list_array, &host_),
                                   form_for(need))};
}

/// Opens the step at `time`, with the chosen mesh and fields.
Selected PipelineReader::select(double time, const Need& need) {
  Timeline& steps = timeline();
  steps.catch_up(time);
  Selected selected{.time = steps.snap(time),
                    .read_before = steps.dataset().statistics().bytes_read};
  const Step& step = steps.step_at(selected.time);
  const StepInfo& info = step.info();
  for (const MeshInfo& mesh : info.meshes) {
    if (!mesh.is_readable && unreadable_meshes_.insert(mesh.name).second) {
      host_.warn(needs_newer_plugin(mesh));
    }
  }
  selected.step = info.step;
  selected.token = step.token();
  mesh_.check(info, steps.ends());
  if (!mesh_.is_in(info)) return selected;
  selected.content =
      mesh_.content(info, std::bind_front(&Host::list_array, &host_), form_for(need));
  if (current_.token == selected.token && current_.content == selected.content &&
      current_.session) {
    return current_;
  }
  selected.session = std::make_shared<ViewSession>(step, selected.content);
  if (selected.content.kind == kAmrKind)
    selected.finest_refinement = finest_refinement(step.amr(selected.content.mesh).info());
  return selected;
}

void PipelineReader::make_current(const Selected& selected) {
  if (current_.token != selected.token) read_before_step_ = selected.read_before;
  if (current_.session != selected.session) failed_ = false;
  current_ = selected;
}

view::Measurement PipelineReader::chosen_part() const {
  if (settings_.progressive) return {};
  return {.level = settings_.level, .region = settings_.region, .fraction = settings_.fraction};
}

Need PipelineReader::simplify_for_boxes(Need need) {
  using Kind = Need::Kind;
  if (need.kind == Kind::exact_boxes) {
    if (host_.piece_of_this_process().count > 1) {
      host_.warn(
          "ParaView draws no volume of an AMR mesh on several ranks. Turn Resample or Progressive "
          "on, and show the reader anew.");
    }
    return is_picture_ ? need : Need();
  }
  if (!is_picture_) {
    if (need.kind == Kind::picture_block) return {Kind::exact_grid};
    if (need.wants_point_values) return {.kind = Kind::exact, .wants_point_values = true};
    if (need.kind == Kind::outline) return settings_.region ? Need() : need;
  }
  // Either form has only the finest cells, since some of VTK's probes take values from hidden ones.
  // Those that sample get images: among unstructured cells of several sizes, VTK misses points.
  if (need.places && need.places->planes.empty() && !need.follows_picture())
    return {need.kind == Kind::exact ? Kind::exact_cells : Kind::exact_blocks, need.places};
  if (is_picture_) {
    if (need.follows_picture()) need.wants_point_values = false;
    // A filter's input must not change from one kind of composite data to another unannounced.
    if (need.kind == Kind::exact) need.kind = Kind::exact_blocks;
    return need;
  }
  if (!need.places || !timeline_) return {};
  try {
    const std::shared_ptr<ViewSession> session = select_largest().session;
    if (!session || session->bytes_of(chosen_part()) <= settings_.memory_budget * (1 << 20))
      return {};
  } catch (const Error&) {
    return {};  // Reading will report it.
  }
  return {Kind::exact_cells, need.places};
}

Need PipelineReader::simplify(Need need) {
  using Kind = Need::Kind;
  const bool has_picture = is_picture();
  if (!mesh_.particles.empty()) {
    if (!has_picture || need.kind == Kind::outline || need.kind == Kind::picture) return {};
    return {need.is_only_picture() ? Kind::picture_for_filter : Kind::exact_blocks};
  }
  if (!mesh_.kind.empty()) return simplify_for_positions(need);
  if (has_boxes()) return simplify_for_boxes(std::move(need));
  need.wants_point_values = false;
  if (need.kind == Kind::exact_boxes) return {};
  if (!has_picture && (settings_.progressive || !need.places || !timeline_)) return {};
  try {
    const std::shared_ptr<ViewSession> session = select_largest().session;
    view::Measurement part = chosen_part();
    if (!has_picture) {
      // The reader's own output is right, and scripts count on a slice to bring it up to date.
      const double most = need.places->planes.empty() ? 0 : settings_.memory_budget * (1 << 20);
      if (!session || session->is_small(picture_budget()) || session->bytes_of(part) <= most)
        return {};
    }
    if (need.kind != Kind::exact) return need;
    part.places = need.places;
    // A cell of an unstructured grid takes far more than one of an image.
    const bool is_dense = !session || 2 * session->bytes_of(part) >=
                                          session->bytes_of({part.level, session->extent_of(part)});
    need.kind = is_dense ? Kind::exact_grid : Kind::exact_cells;
  } catch (const Error&) {
    if (need.kind == Kind::exact) need.kind = Kind::exact_grid;  // Reading will report it.
  }
  return need;
}

}  // namespace wavepatch::vtkio
