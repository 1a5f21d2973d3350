#include "paraview-plugin/proxy/views.hpp"

#include <vtkCommand.h>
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

}  // namespace

Views::~Views() {
  for (const Watched& entry : watched_) {
    if (entry.view != nullptr) entry.view->RemoveObserver(entry.observer);
  }
}

Views::Watched& Views::watch(vtkSMRenderViewProxy* view) {
  std::erase_if(watched_, [](const Watched& entry) { return entry.view == nullptr; });
  for (Watched& entry : watched_) {
    if (entry.view == view) return entry;
  }
  return watched_.emplace_back(
      Watched{view, view->AddObserver(vtkCommand::StartEvent, this, &Views::on_render),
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
