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

#include "pqWavePatchController.h"
#include "vtkSMWavePatchReaderProxy.h"
#include "wavepatch/proxy/reader_proxy.hpp"

namespace wavepatch::pv {
namespace {

void add_readers_of_other_meshes(pqPipelineSource* first, const QStringList& files) {
  static bool adding = false;
  if (adding) return;
  const QScopedValueRollback<bool> guard(adding, true);
  const QString dataset = first->getSMName();
  const auto [meshes, warning] =
      pqWavePatchController::readerOf(first)->GetReaderProxy().meshes_to_open();
  if (!warning.empty()) qCritical().noquote() << QString::fromStdString(warning);
  for (std::size_t i = 0; i < meshes.size(); ++i) {
    const auto& [property, name] = meshes[i];
    pqPipelineSource* source =
        i == 0 ? first
               : pqApplicationCore::instance()->getObjectBuilder()->createReader(
                     "sources", "WavePatchReader", files, first->getServer());
    if (source == nullptr || name.empty()) continue;
    vtkSMPropertyHelper(source->getProxy(), property.c_str()).Set(name.c_str());
    source->getProxy()->UpdateVTKObjects();
    source->rename(dataset + ": " + QString::fromStdString(name));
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
