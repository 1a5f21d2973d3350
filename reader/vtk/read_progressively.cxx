// The reader's view-dependent output.
#include <vtkAbstractTransform.h>
#include <vtkBox.h>

#include "reader/vtk/block_data.hpp"
#include "reader/vtk/reader_internals.hpp"
#include "wavepatch/support/text.hpp"

using namespace wavepatch;
using namespace wavepatch::vtkio;

namespace {

/// Around the box, which its widget may have turned.
std::optional<view::Hull> bounds_of(vtkImplicitFunction* function) {
  vtkBox* box = vtkBox::SafeDownCast(function);
  if (box == nullptr) return std::nullopt;
  std::array<double, 6> own{};
  box->GetBounds(own.data());
  view::Hull bounds;
  for (int corner = 0; corner < 8; ++corner) {
    std::array point{own[corner & 1], own[2 + (corner >> 1 & 1)], own[4 + (corner >> 2)]};
    if (vtkAbstractTransform* transform = box->GetTransform()) {
      transform->GetInverse()->TransformPoint(point.data(), point.data());
    }
    for (int axis = 0; axis < 3; ++axis) bounds[axis].include({point[axis], point[axis]});
  }
  return bounds;
}

}  // namespace

void vtkWavePatchReader::SetDrawings(const std::vector<view::Drawing>& drawings,
                                     std::optional<double> time, bool saving) {
  Internals& state = *this->State;
  if (drawings != state.drawings || time != state.time_drawn) {
    this->CancelPass();
    // After a failure only some ranks may have a picture, and all must try again together.
    if (std::exchange(state.failed, false)) state.picture_has_changed();
  }
  state.drawings = drawings;
  state.time_drawn = time;
  state.saving = saving;
  if (!saving) {
    state.saving_budget.reset();
    state.has_warned_of_blur = false;
  }
  if (state.picture() != nullptr && !state.current.session->suits(this->GetFocus(), state.piece)) {
    state.picture_has_changed();
  }
}

vtkMTimeType vtkWavePatchReader::GetMTime() {
  const vtkMTimeType own =
      std::max(this->Superclass::GetMTime(), this->State->changed_at.GetMTime());
  return this->RefineRegion != nullptr ? std::max(own, this->RefineRegion->GetMTime()) : own;
}

/// Half of the budget is for the picture, and half for the cache of decoded patches.
double vtkWavePatchReader::GetBudgetBytes() const {
  return std::min(this->MemoryBudget, 1e12) * this->BudgetShare * (1 << 20) / 2;
}

view::Focus vtkWavePatchReader::GetFocus() const {
  const Internals& state = *this->State;
  view::Focus focus{
      .drawings = state.drawings,
      .pixels_per_cell = this->PixelsPerCell,
      .budget_bytes = std::max(this->GetBudgetBytes(), state.saving_budget.value_or(0)),
      .region = bounds_of(this->RefineRegion),
      .is_final = state.saving};
  if (this->ConfineToValues) {
    const auto [low, high] = std::minmax(this->ValueInterval[0], this->ValueInterval[1]);
    focus.values = {this->ValueField, {low, high}};
  }
  return focus;
}

void vtkWavePatchReader::PreparePicture(double time, int piece, int pieces) {
  Internals& state = *this->State;
  state.piece = {piece, pieces};
  this->MakeCurrent(this->Select(time));
  state.timeline->dataset().set_cache_bytes(
      static_cast<std::size_t>(this->GetBudgetBytes() / pieces));
  if (state.current.session) state.current.session->picture(this->GetFocus(), state.piece);
}

void vtkWavePatchReader::ReadPicture(vtkInformation* output) {
  Internals& state = *this->State;
  const view::Piece piece = requested_piece(output);
  this->PreparePicture(requested_time(output), piece.index, piece.count);
  Meshes meshes;
  if (const view::Picture* picture = state.picture()) {
    meshes = picture_meshes(*state.current.session, picture->blocks, state.mesh.rectilinear);
  }
  set_meshes(vtkDataObject::GetData(output), meshes, state.current.time, state.mesh.rectilinear);
}

void vtkWavePatchReader::RefineFor(double seconds) {
  Internals& state = *this->State;
  if (!this->IsPicture()) return;
  const view::Piece piece = state.picture() != nullptr ? state.piece : piece_of_this_process();
  if (state.saving && !state.saving_budget) {
    const double least_free = -max_over(piece, -free_memory());
    state.saving_budget = view::budget_for_saving(state.drawings, least_free * this->BudgetShare);
  }
  bool is_reading = false;
  const std::shared_ptr<ViewSession> before =
      state.picture() != nullptr ? state.current.session : nullptr;
  const bool attempted = this->Attempt([&] {
    this->PreparePicture(state.time_drawn.value_or(state.current.time), piece.index, piece.count);
    if (!state.current.session) return;
    state.current.session->begin_pass(this->GetFocus(), piece);
    is_reading = !state.current.session->wait_for_pass(seconds);
  });
  state.failed = any_over(piece, !attempted);
  if (state.failed) this->CancelPass();
  bool changed = state.current.session != before;
  if (!any_over(piece, is_reading) && state.current.session) {
    changed = state.current.session->finish_pass() || changed;
  }
  if (any_over(piece, changed)) state.picture_has_changed();
  this->SumOverRanks();
  if (state.saving && piece.index == 0 && state.picture() != nullptr &&
      state.picture()->limited_by_budget && !std::exchange(state.has_warned_of_blur, true)) {
    vtkWarningMacro(<< "The saved picture is coarser than its pixels, since more detail would not "
                       "fit in memory. Zoom in, choose fewer arrays, or raise MemoryBudget.");
  }
}

void vtkWavePatchReader::CancelPass() {
  if (this->State->current.session) this->State->current.session->cancel_pass();
}

/// ParaView asks only the first rank for the status.
void vtkWavePatchReader::SumOverRanks() {
  const Internals::Usage mine = this->State->on_this_rank();
  Internals::Usage& others = this->State->on_other_ranks = mine;
  sum_over(this->State->piece, others);
  for (std::size_t i = 0; i < mine.size(); ++i) others[i] -= mine[i];
}
