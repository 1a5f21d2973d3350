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
#include <vtkSMAnimationSceneProxy.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMSession.h>

#include <QApplication>
#include <QDir>
#include <QFileInfo>
#include <QScopedValueRollback>
#include <algorithm>
#include <optional>

#include "vtkSMWavePatchReaderProxy.h"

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

/// Each particle set gets a reader of its own, and so its own colours and filters.
void add_particle_readers(pqPipelineSource* first, const QStringList& files) {
  constexpr unsigned kMostReaders = 9;
  static bool adding = false;
  if (adding) return;
  const QScopedValueRollback<bool> guard(adding, true);
  const QString dataset = first->getSMName();
  const vtkSMPropertyHelper names(first->getProxy(), "ParticleSetNames");
  for (unsigned i = 0; i < std::min(names.GetNumberOfElements(), kMostReaders); ++i) {
    const QByteArray name = names.GetAsString(i);
    pqPipelineSource* source =
        i == 0 ? first
               : pqApplicationCore::instance()->getObjectBuilder()->createReader(
                     "sources", "WavePatchReader", files, first->getServer());
    if (name.isEmpty() || source == nullptr) continue;
    vtkSMPropertyHelper(source->getProxy(), "Particles").Set(name.constData());
    source->getProxy()->UpdateVTKObjects();
    source->rename(dataset + ": " + QString::fromUtf8(name));
  }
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
  add_particle_readers(source, files);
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

void pqWavePatchController::setFollowing(bool following) {
  this->Following = following;
  this->MustShowNewest = following;
  this->SinceLook.invalidate();
}

void pqWavePatchController::followNewest(const QList<pqPipelineSource*>& sources) {
  if (!this->Following || this->Playing || std::any_of(sources.begin(), sources.end(), is_busy) ||
      (this->SinceLook.isValid() && !this->SinceLook.hasExpired(kFollowMilliseconds)))
    return;
  const pqScopedUndoExclude not_an_edit;
  std::optional<double> newest;
  for (pqPipelineSource* source : sources) {
    vtkSMWavePatchReaderProxy* reader = readerOf(source);
    reader->UpdatePropertyInformation(reader->GetProperty("HasNewSteps"));
    if (vtkSMPropertyHelper(reader, "HasNewSteps").GetAsInt() != 0) {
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
