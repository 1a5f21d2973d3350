#include "pqWavePatchController.h"

#include <pqAnimationScene.h>
#include <pqApplicationCore.h>
#include <pqObjectBuilder.h>
#include <pqPipelineSource.h>
#include <pqServer.h>
#include <pqServerManagerModel.h>
#include <pqUndoStack.h>
#include <pqView.h>
#include <vtkSMAnimationScene.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMSession.h>

#include <QApplication>

#include "vtkSMWavePatchReaderProxy.h"

namespace {

constexpr int kIdleMilliseconds = 100;
/// Long enough for a pending render and for input to be handled between two passes.
constexpr int kBusyMilliseconds = 15;

pqServerManagerModel* model() {
  return pqApplicationCore::instance()->getServerManagerModel();
}

/// ParaView runs the event loop from inside pipeline updates, animations and dialogs that save.
bool is_busy(pqPipelineSource* source) {
  for (pqAnimationScene* scene : model()->findItems<pqAnimationScene*>()) {
    auto* clock = vtkSMAnimationScene::SafeDownCast(scene->getProxy()->GetClientSideObject());
    if (clock != nullptr && clock->GetInPlay()) return true;
  }
  return source->getServer()->session()->GetPendingProgress() ||
         QApplication::activeModalWidget() != nullptr ||
         QApplication::mouseButtons() != Qt::NoButton;
}

}  // namespace

pqWavePatchController::pqWavePatchController(QObject* parent) : QObject(parent) {
  // Scripts do not go through the object builder, so their readers stay at one level.
  connect(pqApplicationCore::instance()->getObjectBuilder(),
          qOverload<pqPipelineSource*, const QStringList&>(&pqObjectBuilder::readerCreated), this,
          [](pqPipelineSource* source) {
            if (readerOf(source) == nullptr) return;
            vtkSMPropertyHelper(source->getProxy(), "Progressive").Set(1);
            source->getProxy()->UpdateVTKObjects();
          });
  connect(model(), &pqServerManagerModel::sourceAdded, this, [this](pqPipelineSource* source) {
    if (readerOf(source) == nullptr) return;
    this->Timer.start(kIdleMilliseconds);
    Q_EMIT this->readerAdded();
  });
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

void pqWavePatchController::tick() {
  const QList<pqPipelineSource*> sources = readers();
  bool refined = false;
  bool reachable = true;
  for (pqPipelineSource* source : sources) {
    vtkSMWavePatchReaderProxy* reader = readerOf(source);
    reachable = reachable && !source->getServer()->session()->GetPendingProgress();
    if (is_busy(source) || this->Paused || reader->ViewsAreMoving() || !reader->NeedsRefinement())
      continue;
    const pqScopedUndoExclude not_an_edit;
    if (reader->Refine()) {
      for (pqView* view : model()->findItems<pqView*>(source->getServer())) view->forceRender();
    }
    refined = true;
  }
  if (reachable) Q_EMIT this->updated();
  if (!sources.isEmpty()) this->Timer.start(refined ? kBusyMilliseconds : kIdleMilliseconds);
}
