// Which step, mesh and arrays the reader has open.
#include <utility>

#include "wavepatch/pipeline/reader.hpp"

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
    for (const auto& [kind, name] : contents.arrays) host_.list_array(kind, name);
    mesh_ = MeshChoice::of(timeline_->ends(), settings_.grid, settings_.particles);
    if (!settings_.progressive || settings_.always_whole) return;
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
  if (!mesh_.particles.empty()) return DataType::poly_data;
  if (partitioned) return DataType::partitioned;
  return mesh_.rectilinear ? DataType::rectilinear : DataType::image;
}

/// Of the first and the last step. It has no session if both lack the mesh.
Selected PipelineReader::select_largest() {
  return {.session = mesh_.largest(timeline().ends(), std::bind_front(&Host::list_array, &host_),
                                   settings_.fill_as_nan)};
}

/// Opens the step at `time`, with the chosen mesh and fields.
Selected PipelineReader::select(double time) {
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
      mesh_.content(info, std::bind_front(&Host::list_array, &host_), settings_.fill_as_nan);
  if (current_.token == selected.token && current_.content == selected.content &&
      current_.session) {
    return current_;
  }
  selected.session = std::make_shared<ViewSession>(step, selected.content);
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

Need PipelineReader::simplify(Need need) {
  using Kind = Need::Kind;
  const bool has_picture = is_picture();
  if (!mesh_.particles.empty()) {
    if (!has_picture || need.kind == Kind::outline || need.kind == Kind::picture) return {};
    return {need.is_only_picture() ? Kind::picture_for_filter : Kind::exact_blocks};
  }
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
