#include "pqWavePatchController.h"

#include <pqActiveObjects.h>
#include <pqAnimationScene.h>
#include <pqApplicationCore.h>
#include <pqCoreUtilities.h>
#include <pqPipelineSource.h>
#include <pqServer.h>
#include <pqServerManagerModel.h>
#include <pqUndoStack.h>
#include <pqView.h>
#include <vtkSMAnimationSceneProxy.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMSession.h>

#include <QApplication>
#include <QWidget>
#include <algorithm>
#include <optional>

#include "opening.hpp"
#include "vtkSMWavePatchReaderProxy.h"
#include "wavepatch/proxy/reader_proxy.hpp"

namespace {

constexpr auto kPlayOverload = qOverload<vtkObject*, unsigned long, void*, void*>;
/// A look costs the file system one read of a small file.
constexpr int kFollowMilliseconds = 1000;
constexpr int kIdleMilliseconds = 100;
/// Long enough for a pending render and for input to be handled between two passes.
constexpr int kBusyMilliseconds = 15;

pqServerManagerModel* model() {
  return pqApplicationCore::instance()->getServerManagerModel();
}

/// ParaView runs the event loop from inside pipeline updates and dialogs that save.
bool is_busy(pqPipelineSource* source) {
  return source->getServer()->session()->GetPendingProgress() ||
         QApplication::activeModalWidget() != nullptr ||
         QApplication::mouseButtons() != Qt::NoButton;
}

}  // namespace

pqWavePatchController::pqWavePatchController(QObject* parent) : QObject(parent) {
  connect(model(), &pqServerManagerModel::sourceAdded, this, [this](pqPipelineSource* source) {
    if (readerOf(source) == nullptr) return;
    for (pqAnimationScene* scene : model()->findItems<pqAnimationScene*>()) {
      connect(scene, kPlayOverload(&pqAnimationScene::beginPlay), this,
              &pqWavePatchController::onBeginPlay, Qt::UniqueConnection);
      connect(scene, kPlayOverload(&pqAnimationScene::endPlay), this,
              &pqWavePatchController::onEndPlay, Qt::UniqueConnection);
    }
    this->Timer.start(kIdleMilliseconds);
    Q_EMIT this->readerAdded();
  });
  wavepatch::pv::take_part_in_opening(this);
  this->Timer.setSingleShot(true);
  connect(&this->Timer, &QTimer::timeout, this, &pqWavePatchController::tick);
}

vtkSMWavePatchReaderProxy* pqWavePatchController::readerOf(pqPipelineSource* source) {
  return source != nullptr ? vtkSMWavePatchReaderProxy::SafeDownCast(source->getProxy()) : nullptr;
}

QList<pqPipelineSource*> pqWavePatchController::readers() {
  QList<pqPipelineSource*> found;
  for (pqPipelineSource* source : model()->findItems<pqPipelineSource*>()) {
    if (readerOf(source) != nullptr) found.append(source);
  }
  return found;
}

void pqWavePatchController::setFollowing(bool following) {
  this->Following = following;
  this->MustShowNewest = following;
  this->SinceLook.invalidate();
}

/// Export Animated Scene plays the animation and copies what is drawn. The only sign of it is that
/// its file dialog still exists.
void pqWavePatchController::onBeginPlay() {
  this->Playing = true;
  pqView* view = pqActiveObjects::instance().activeView();
  if (view == nullptr || pqCoreUtilities::mainWidget()->findChild<QWidget*>(
                             "ExportAnimatedSceneFileDialog") == nullptr)
    return;
  for (pqPipelineSource* source : readers()) readerOf(source)->ExportInEveryFrame(view->getProxy());
  view->forceRender();
}

void pqWavePatchController::onEndPlay() {
  this->Playing = false;
  for (pqPipelineSource* source : readers()) readerOf(source)->ExportInEveryFrame(nullptr);
}

void pqWavePatchController::followNewest(const QList<pqPipelineSource*>& sources) {
  if (!this->Following || this->Playing || std::any_of(sources.begin(), sources.end(), is_busy) ||
      (this->SinceLook.isValid() && !this->SinceLook.hasExpired(kFollowMilliseconds)))
    return;
  const pqScopedUndoExclude not_an_edit;
  std::optional<double> newest;
  for (pqPipelineSource* source : sources) {
    vtkSMWavePatchReaderProxy* reader = readerOf(source);
    if (reader->HasNewSteps()) {
      reader->InvokeCommand("Reload");
      reader->UpdatePipelineInformation();
    } else if (!this->MustShowNewest) {
      continue;
    }
    const std::vector<double> times =
        vtkSMPropertyHelper(reader, "TimestepValues").GetDoubleArray();
    if (!times.empty()) newest = std::max(newest.value_or(times.back()), times.back());
  }
  this->MustShowNewest = false;
  if (newest) {
    for (pqAnimationScene* scene : model()->findItems<pqAnimationScene*>()) {
      vtkSMAnimationSceneProxy::UpdateAnimationUsingDataTimeSteps(scene->getProxy());
      scene->setAnimationTime(*newest);
    }
    // A step that was written again has the time that is shown already.
    pqApplicationCore::instance()->render();
  }
  this->SinceLook.start();
}

void pqWavePatchController::tick() {
  const QList<pqPipelineSource*> sources = readers();
  this->followNewest(sources);
  bool refined = false;
  bool reachable = true;
  for (pqPipelineSource* source : sources) {
    vtkSMWavePatchReaderProxy* reader = readerOf(source);
    reachable = reachable && !source->getServer()->session()->GetPendingProgress();
    const pqScopedUndoExclude not_an_edit;
    if (is_busy(source) || this->Playing) continue;
    using Turn = wavepatch::pv::ReaderProxy::Turn;
    const Turn turn = reader->GetReaderProxy().take_turn(this->Paused);
    if (turn == Turn::needs_render) {
      for (pqView* view : model()->findItems<pqView*>(source->getServer())) view->forceRender();
    }
    refined = refined || turn == Turn::reading || turn == Turn::needs_render;
  }
  if (reachable) Q_EMIT this->updated();
  if (!sources.isEmpty()) this->Timer.start(refined ? kBusyMilliseconds : kIdleMilliseconds);
}
