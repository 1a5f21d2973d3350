#include "pqWavePatchController.h"

#include <pqAnimationScene.h>
#include <pqApplicationCore.h>
#include <pqDataRepresentation.h>
#include <pqObjectBuilder.h>
#include <pqPipelineSource.h>
#include <pqServer.h>
#include <pqServerManagerModel.h>
#include <pqUndoStack.h>
#include <pqView.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMSession.h>

#include <QApplication>
#include <QDir>
#include <QFileInfo>

#include "vtkSMWavePatchReaderProxy.h"

namespace {

constexpr auto kPlayOverload = qOverload<vtkObject*, unsigned long, void*, void*>;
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

/// Scripts do not come through here, so their readers stay at one level.
void on_file_opened(pqPipelineSource* source, const QStringList& files) {
  vtkSMWavePatchReaderProxy* reader = pqWavePatchController::readerOf(source);
  if (reader == nullptr) return;
  const QFileInfo file(files.value(0));
  if (file.fileName() == "manifest.json") source->rename(file.absoluteDir().dirName());
  vtkSMPropertyHelper(reader, "Progressive").Set(1);
  reader->UpdateVTKObjects();
  QObject::connect(source, &pqPipelineSource::representationAdded, source,
                   [reader](pqPipelineSource* /*source*/, pqDataRepresentation* shown) {
                     reader->ShowAsPicture(shown->getProxy());
                     reader->PlaceRegionBox();
                   });
}

}  // namespace

pqWavePatchController::pqWavePatchController(QObject* parent) : QObject(parent) {
  connect(pqApplicationCore::instance()->getObjectBuilder(),
          qOverload<pqPipelineSource*, const QStringList&>(&pqObjectBuilder::readerCreated), this,
          &on_file_opened);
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
    if (is_busy(source) || this->Playing || this->Paused || reader->ViewsAreMoving() ||
        !reader->NeedsRefinement())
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
