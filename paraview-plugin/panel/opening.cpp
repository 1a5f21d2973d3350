#include "opening.hpp"

#include <pqActiveObjects.h>
#include <pqApplicationCore.h>
#include <pqCoreUtilities.h>
#include <pqDataRepresentation.h>
#include <pqObjectBuilder.h>
#include <pqPipelineSource.h>
#include <pqUndoStack.h>
#include <vtkSMPropertyHelper.h>

#include <QDebug>
#include <QDir>
#include <QFileInfo>
#include <QInputDialog>
#include <QMenu>
#include <QScopedValueRollback>
#include <QUrl>
#include <algorithm>

#include "pqWavePatchController.h"
#include "vtkSMWavePatchReaderProxy.h"

namespace wavepatch::pv {
namespace {

/// A grid or a particle set: the reader's property that chooses it, and its name.
using Mesh = std::pair<const char*, QByteArray>;

std::vector<Mesh> meshes_of(vtkSMProxy* reader) {
  std::vector<Mesh> meshes;
  for (const auto& [property, list] :
       {std::pair("Grid", "GridNames"), std::pair("Particles", "ParticleSetNames")}) {
    const vtkSMPropertyHelper names(reader, list);
    for (unsigned i = 0; i < names.GetNumberOfElements(); ++i) {
      const QByteArray name = names.GetAsString(i);
      // Among the sets, the empty name stands for the grids.
      if (!name.isEmpty() || property == std::string_view("Grid"))
        meshes.emplace_back(property, name);
    }
  }
  return meshes;
}

/// Each grid and particle set gets a reader of its own, and so its own colours and filters.
void add_readers_of_other_meshes(pqPipelineSource* first, const QStringList& files) {
  constexpr std::size_t kMostReaders = 100;
  static bool adding = false;
  if (adding) return;
  const QScopedValueRollback<bool> guard(adding, true);
  const QString dataset = first->getSMName();
  const std::vector<Mesh> meshes = meshes_of(first->getProxy());
  if (meshes.size() > kMostReaders) {
    qCritical().noquote()
        << QString(
               "Only the first %1 of the %2 grids and particle sets of %3 are shown. "
               "Choose others in the Grid or Particles property of a reader.")
               .arg(kMostReaders)
               .arg(meshes.size())
               .arg(dataset);
  }
  const bool has_one_grid =
      vtkSMPropertyHelper(first->getProxy(), "GridNames").GetNumberOfElements() == 1;
  for (std::size_t i = has_one_grid ? 1 : 0; i < std::min(meshes.size(), kMostReaders); ++i) {
    const auto& [property, name] = meshes[i];
    pqPipelineSource* source =
        i == 0 ? first
               : pqApplicationCore::instance()->getObjectBuilder()->createReader(
                     "sources", "WavePatchReader", files, first->getServer());
    if (source == nullptr) continue;
    vtkSMPropertyHelper(source->getProxy(), property).Set(name.constData());
    source->getProxy()->UpdateVTKObjects();
    if (!name.isEmpty()) source->rename(dataset + ": " + QString::fromUtf8(name));
  }
}

/// Scripts do not come through here, so their readers stay at one level.
void on_file_opened(pqPipelineSource* source, const QStringList& files) {
  vtkSMWavePatchReaderProxy* reader = pqWavePatchController::readerOf(source);
  if (reader == nullptr) return;
  const QUrl url(files.value(0));
  const bool remote = url.scheme().startsWith("http");
  const QFileInfo file(remote ? url.adjusted(QUrl::StripTrailingSlash).path() : files.value(0));
  if (remote) source->rename(file.fileName());
  if (file.fileName() == "manifest.json") source->rename(file.absoluteDir().dirName());
  vtkSMPropertyHelper(reader, "Progressive").Set(1);
  reader->UpdateVTKObjects();
  QObject::connect(source, &pqPipelineSource::representationAdded, source,
                   [reader](pqPipelineSource* /*source*/, pqDataRepresentation* shown) {
                     reader->ShowAsPicture(shown->getProxy());
                     reader->PlaceRegionBox();
                   });
  add_readers_of_other_meshes(source, files);
}

/// ParaView's own dialog takes only what is on the server's disks.
void open_url() {
  QInputDialog dialog(pqCoreUtilities::mainWidget());
  dialog.setObjectName("wavePatchUrlDialog");
  dialog.setWindowTitle("Open WavePatch URL");
  dialog.setLabelText("The http:// or https:// address of a dataset:");
  dialog.resize(520, 0);
  pqServer* server = pqActiveObjects::instance().activeServer();
  if (server == nullptr || dialog.exec() != QDialog::Accepted) return;
  const QString url = dialog.textValue().trimmed();
  if (url.isEmpty()) return;
  const pqScopedUndoSet edit("Open WavePatch URL");
  // ParaView names the reader after what it is given, and traces that name.
  vtkSMWavePatchReaderProxy::WithBareUrl(url.toStdString(), [server](const std::string& bare) {
    pqApplicationCore::instance()->getObjectBuilder()->createReader(
        "sources", "WavePatchReader", {QString::fromStdString(bare)}, server);
  });
}

void add_url_action(QObject* owner) {
  const QWidget* window = pqCoreUtilities::mainWidget();
  auto* menu = window != nullptr ? window->findChild<QMenu*>("menu_File") : nullptr;
  if (menu == nullptr) return;
  auto* action = new QAction("Open WavePatch URL...", owner);
  action->setObjectName("actionOpenWavePatchUrl");
  menu->insertAction(menu->actions().value(1), action);
  QObject::connect(action, &QAction::triggered, owner, &open_url);
}

}  // namespace

void take_part_in_opening(QObject* owner) {
  QObject::connect(
      pqApplicationCore::instance()->getObjectBuilder(),
      qOverload<pqPipelineSource*, const QStringList&>(&pqObjectBuilder::readerCreated), owner,
      &on_file_opened);
  add_url_action(owner);
}

}  // namespace wavepatch::pv
