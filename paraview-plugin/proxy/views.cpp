#include "paraview-plugin/proxy/views.hpp"

#include <vtkCommand.h>
#include <vtkCompositeRepresentation.h>
#include <vtkMatrix4x4.h>
#include <vtkPVView.h>
#include <vtkRenderWindow.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMRenderViewProxy.h>
#include <vtkSMSession.h>

namespace wavepatch::pv {
namespace {

/// No event says that a view is being captured, and the flag that does is for subclasses.
struct ViewWithCaptureFlag : vtkPVView {
  using vtkPVView::GetInCaptureScreenshot;
};

bool is_being_captured(vtkSMRenderViewProxy* view) {
  auto* local = vtkPVView::SafeDownCast(view->GetClientSideObject());
  return local != nullptr && (local->*&ViewWithCaptureFlag::GetInCaptureScreenshot)();
}

bool has_dropped_geometry(vtkSMProxy* view) {
  const vtkSMPropertyHelper all(view, "Representations");
  for (unsigned i = 0; i < all.GetNumberOfElements(); ++i) {
    auto* whole =
        vtkCompositeRepresentation::SafeDownCast(all.GetAsProxy(i)->GetClientSideObject());
    vtkPVDataRepresentation* active = whole != nullptr ? whole->GetActiveRepresentation() : nullptr;
    if (active != nullptr && active->GetVisibility() && active->GetNeedsUpdate()) return true;
  }
  return false;
}

}  // namespace

Views::~Views() {
  for (const Watched& entry : watched_) {
    if (entry.view == nullptr) continue;
    for (const unsigned long observer : entry.observers) entry.view->RemoveObserver(observer);
  }
}

Views::Watched& Views::watch(vtkSMRenderViewProxy* view) {
  std::erase_if(watched_, [](const Watched& entry) { return entry.view == nullptr; });
  for (Watched& entry : watched_) {
    if (entry.view == view) return entry;
  }
  return watched_.emplace_back(
      Watched{view,
              {view->AddObserver(vtkCommand::StartEvent, this, &Views::on_render),
               view->AddObserver(vtkCommand::UpdateDataEvent, this, &Views::on_updated)},
              vtkSmartPointer<vtkCamera>::New()});
}

void Views::on_render(vtkObject* caller, unsigned long /*event*/, void* /*interactive*/) {
  auto* view = vtkSMRenderViewProxy::SafeDownCast(caller);
  // Any other render starts an update of its own, which the reader's proxy hears of.
  if (!view->GetSession()->GetPendingProgress()) return;
  // An exporter sets this for its one render, so that all geometry comes to the client.
  if (vtkSMPropertyHelper(view, "RemoteRenderThreshold", true).GetAsDouble() == VTK_INT_MAX) {
    exported_ = view;
  }
  before_render_();
}

/// When a representation's input gains or loses its blocks, ParaView 6 resets the choice of blocks
/// after the update. That drops the geometry, and the view would stay empty.
void Views::on_updated(vtkObject* caller, unsigned long /*event*/, void* /*unused*/) {
  auto* view = vtkSMRenderViewProxy::SafeDownCast(caller);
  if (is_updating_again_ || !has_dropped_geometry(view)) return;
  is_updating_again_ = true;
  view->MarkModified(view);
  view->Update();
  is_updating_again_ = false;
}

RenderView Views::watch_and_describe(vtkSMRenderViewProxy* view) {
  std::array<int, 2> tiles{1, 1};
  if (vtkRenderWindow* window = view->GetRenderWindow()) window->GetTileScale(tiles.data());
  vtkCamera* whole = watch(view).camera;
  if (!is_being_captured(view) || tiles == std::array{1, 1})
    whole->DeepCopy(view->GetActiveCamera());

  const vtkSMPropertyHelper size(view, "ViewSize");
  view::Camera camera{.width = std::max(size.GetAsDouble(0) * tiles[0], 1.0),
                      .height = std::max(size.GetAsDouble(1) * tiles[1], 1.0)};
  vtkMatrix4x4::DeepCopy(camera.matrix.data(), whole->GetCompositeProjectionTransformMatrix(
                                                   camera.width / camera.height, -1, 1));

  const bool parallel = whole->GetParallelProjection() != 0;
  parallel ? whole->GetViewPlaneNormal(camera.eye.data()) : whole->GetPosition(camera.eye.data());
  camera.eye[3] = parallel ? 0 : 1;
  return {camera, is_being_captured(view), view == exported_ || view == exported_in_every_frame_};
}

}  // namespace wavepatch::pv
