// The reader's view-dependent data.
#include <utility>

#include "reader/pipeline/ranks.hpp"
#include "reader/pipeline/rotation.hpp"
#include "wavepatch/pipeline/reader.hpp"

namespace wavepatch::vtkio {

/// Null if none has been read.
const view::Picture* PipelineReader::picture() const {
  return is_picture_ && current_.session ? current_.session->shown() : nullptr;
}

/// Half of the budget is for the picture, and half for the cache of decoded patches.
double PipelineReader::picture_budget() const {
  return settings_.memory_budget * scene_.budget_share * (1 << 20) / 2;
}

view::Focus PipelineReader::focus() const {
  return before_rotation(
      view::Focus{.drawings = scene_.drawings,
                  .pixels_per_cell = settings_.pixels_per_cell,
                  .budget_bytes = std::max(picture_budget(), saving_budget_.value_or(0)),
                  .region = settings_.refine_region,
                  .values = settings_.refine_values,
                  .is_final = scene_.saving},
      current_.session.get());
}

void PipelineReader::set_scene(const Scene& scene) {
  take_settings();
  if (scene.drawings != scene_.drawings || scene.time != scene_.time) {
    cancel_pass();
    // After a failure only some ranks may have a picture, and all must try again together.
    if (std::exchange(failed_, false)) picture_has_changed();
  }
  scene_ = scene;
  if (!scene.saving) {
    saving_budget_.reset();
    has_warned_of_blur_ = false;
  }
  if (picture() != nullptr && !current_.session->suits(focus(), piece_)) picture_has_changed();
}

void PipelineReader::prepare_picture(double time, const view::Piece& piece) {
  piece_ = piece;
  make_current(select(time));
  timeline().dataset().set_cache_bytes(static_cast<std::size_t>(picture_budget() / piece.count));
  if (current_.session) current_.session->picture(focus(), piece);
}

void PipelineReader::refine_for(double seconds) {
  take_settings();
  if (!is_picture()) return;
  const view::Piece piece = picture() != nullptr ? piece_ : host_.piece_of_this_process();
  if (scene_.saving && !saving_budget_) {
    const double least_free = -max_over(host_, piece, -free_memory(host_));
    saving_budget_ = view::budget_for_saving(scene_.drawings, least_free * scene_.budget_share);
  }
  bool is_reading = false;
  const std::shared_ptr<ViewSession> before = picture() != nullptr ? current_.session : nullptr;
  const bool attempted = attempt([&] {
    prepare_picture(scene_.time.value_or(current_.time), piece);
    if (!current_.session) return;
    current_.session->begin_pass(focus(), piece);
    is_reading = !current_.session->wait_for_pass(seconds);
  });
  failed_ = any_over(host_, piece, !attempted);
  if (failed_) cancel_pass();
  bool changed = current_.session != before;
  if (!any_over(host_, piece, is_reading) && current_.session) {
    changed = current_.session->finish_pass() || changed;
  }
  if (any_over(host_, piece, changed)) picture_has_changed();
  sum_usage_over_ranks();
  if (scene_.saving && piece.index == 0 && picture() != nullptr && picture()->limited_by_budget &&
      !std::exchange(has_warned_of_blur_, true)) {
    host_.warn(
        "The saved picture is coarser than its pixels, since more detail would not fit in memory. "
        "Zoom in, choose fewer arrays, or raise MemoryBudget.");
  }
}

void PipelineReader::picture_has_changed() {
  ++changes_;
  host_.picture_has_changed();
}

void PipelineReader::cancel_pass() {
  if (current_.session) current_.session->cancel_pass();
}

}  // namespace wavepatch::vtkio
