#include "pqWavePatchPanel.h"

#include <pqActiveObjects.h>
#include <pqApplicationCore.h>
#include <pqCoreUtilities.h>
#include <pqOutputPort.h>
#include <pqPipelineFilter.h>
#include <pqUndoStack.h>
#include <vtkSMPropertyHelper.h>

#include <QCheckBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLabel>
#include <QLocale>
#include <QMainWindow>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollArea>
#include <QStatusBar>

#include "pqWavePatchController.h"
#include "vtkSMWavePatchReaderProxy.h"

namespace {

constexpr const char* kWarningStyle = "background: #ffd75e; color: black; padding: 2px 6px;";
constexpr const char* kCalmStyle = "padding: 2px 6px;";

/// Object names are how GUI tests find widgets.
template <class Widget, class... Arguments>
Widget* named(const char* name, const Arguments&... arguments) {
  auto* widget = new Widget(arguments...);
  widget->setObjectName(name);
  return widget;
}

QLabel* plain_label(const char* name) {
  auto* label = named<QLabel>(name);
  label->setTextFormat(Qt::PlainText);  // Names come from the dataset.
  return label;
}

QJsonObject status_of(pqPipelineSource* source) {
  vtkSMWavePatchReaderProxy* reader = pqWavePatchController::readerOf(source);
  return reader != nullptr ? QJsonDocument::fromJson(reader->GetStatus()).object() : QJsonObject();
}

QString in_words(const QJsonObject& status, const char* topic) {
  return status["text"][topic].toString();
}

QString size_in(const QJsonObject& status, const char* key) {
  return QLocale::c().formattedDataSize(static_cast<qint64>(status[key].toDouble()), 1);
}

bool is_of_particles(const QJsonObject& status) {
  return status.contains("particles");
}

/// True if the picture is coarser than the screen can show.
/// What the panel's button fixes: "level", "refinement" or "fraction".
QString detail_of(const QJsonObject& status) {
  return is_of_particles(status)                ? "fraction"
         : status.contains("finest_refinement") ? "refinement"
                                                : "level";
}

bool is_blurred(const QJsonObject& status) {
  return !status["sharp"].toBool(true);
}

template <class SpinBox, class Value>
void follow(SpinBox* box, Value value) {
  const QSignalBlocker quiet(box);
  if (!box->hasFocus()) box->setValue(value);
}

}  // namespace

pqWavePatchPanel::pqWavePatchPanel(QWidget* parent)
    : QDockWidget("WavePatch", parent), Controller(new pqWavePatchController(this)) {
  auto* contents = named<QWidget>("contents");
  auto* form = new QFormLayout(contents);
  this->addReadouts(form);
  this->addControls(form);
  auto* scroller = named<QScrollArea>("scroller");
  scroller->setWidgetResizable(true);
  scroller->setFrameShape(QFrame::NoFrame);
  // The widest row, with room for the margins.
  scroller->setMinimumWidth(
      40 + this->fontMetrics().horizontalAdvance("Tolerance level 0 in 32768 of 32768 patches"));
  scroller->setWidget(contents);
  this->setWidget(scroller);

  connect(this->Controller, &pqWavePatchController::readerAdded, this, &QWidget::show);
  connect(this->Controller, &pqWavePatchController::updated, this, &pqWavePatchPanel::showStatus);
  this->showStatus();
}

void pqWavePatchPanel::addReadouts(QFormLayout* form) {
  form->addRow(this->Name = plain_label("name"));
  form->addRow(this->Resolution = plain_label("resolution"));
  form->addRow(this->Progress = named<QProgressBar>("progress"));
  form->addRow("Step", this->Step = plain_label("step"));
  form->addRow("Loaded", this->Levels = plain_label("levels"));
  form->addRow("Read", this->Reading = plain_label("reading"));
  form->addRow("Memory", this->Memory = plain_label("memory"));
  form->addRow("Tolerance", this->Tolerances = plain_label("tolerances"));
  this->Reading->setToolTip(
      "Bytes read for this step, and all that its selected fields take on disk");
}

void pqWavePatchPanel::addControls(QFormLayout* form) {
  const auto add_number = [&](const char* label, const char* property, const char* unit,
                              int decimals, double lowest, double step) {
    auto* box = named<QDoubleSpinBox>(property);
    box->setDecimals(decimals);
    box->setRange(lowest, 1e8);
    box->setSingleStep(step);
    box->setSuffix(unit);
    box->setKeyboardTracking(false);
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    form->addRow(label, box);
    connect(box, qOverload<double>(&QDoubleSpinBox::valueChanged), this,
            [this, property](double value) {
              this->setReaderProperties({{property, value}});
            });
    return box;
  };
  this->Budget = add_number("Budget", "MemoryBudget", " MiB", 0, 1, 256);
  this->Detail = add_number("Detail", "PixelsPerCell", " pixels a cell", 1, 0.1, 0.5);
  form->addRow(this->Pause = named<QCheckBox>("pause", "Pause refinement"));
  connect(this->Pause, &QCheckBox::toggled, this->Controller, &pqWavePatchController::setPaused);
  auto* follow_newest = named<QCheckBox>("follow", "Follow the newest step");
  follow_newest->setToolTip("Show each step as a running simulation commits it");
  form->addRow(follow_newest);
  connect(follow_newest, &QCheckBox::toggled, this->Controller,
          &pqWavePatchController::setFollowing);

  form->addRow(this->FixLevel = named<QPushButton>("fixLevel"),
               this->Level = named<QDoubleSpinBox>("level"));
  this->FixLevel->setToolTip(
      "Show, measure and save the whole at this level, refinement or fraction");
  connect(this->Level, qOverload<double>(&QDoubleSpinBox::valueChanged), this,
          [this] { this->LevelIsChosen = true; });
  connect(this->FixLevel, &QPushButton::clicked, this, [this] {
    QByteArray property = detail_of(status_of(this->Source)).toLatin1();
    property.replace(0, 1, property.left(1).toUpper());
    this->setReaderProperties({{property, this->Level->value()}, {"Progressive", 0}});
  });
  form->addRow(this->Resume = named<QPushButton>("resume", "Refine with the view"));
  connect(this->Resume, &QPushButton::clicked, this, [this] {
    this->setReaderProperties({{"Progressive", 1}});
  });
}

void pqWavePatchPanel::setReaderProperties(const QMap<QByteArray, double>& values) {
  if (this->Source.isNull()) return;
  BEGIN_UNDO_SET("Change WavePatch reader");
  for (auto value = values.begin(); value != values.end(); ++value) {
    vtkSMPropertyHelper(this->Source->getProxy(), value.key().constData()).Set(value.value());
  }
  this->Source->getProxy()->UpdateVTKObjects();
  if (values.contains("MemoryBudget")) {
    for (vtkSMProxy* reader :
         pqWavePatchController::readerOf(this->Source)->GetReadersOfDataset()) {
      vtkSMPropertyHelper(reader, "MemoryBudget").Set(values["MemoryBudget"]);
      reader->UpdateVTKObjects();
    }
  }
  END_UNDO_SET();
  this->Source->updatePipeline();
  pqApplicationCore::instance()->render();
}

void pqWavePatchPanel::followActiveSource() {
  pqPipelineSource* source = pqActiveObjects::instance().activeSource();
  while (auto* filter = qobject_cast<pqPipelineFilter*>(source)) {
    source = filter->getAnyInput() != nullptr ? filter->getAnyInput()->getSource() : nullptr;
  }
  const QList<pqPipelineSource*> readers = pqWavePatchController::readers();
  if (!readers.contains(source))
    source = readers.contains(this->Source) ? this->Source.data() : readers.value(0);
  if (source != this->Source) this->LevelIsChosen = false;
  this->Source = source;
}

void pqWavePatchPanel::showStatus() {
  this->followActiveSource();
  this->warnInStatusBar();
  const QJsonObject status = status_of(this->Source);
  const bool loaded = status.contains("sharp");
  // It may have been opened only to be measured.
  const bool open = status.contains("fields");
  const bool progressive = status["progressive"].toBool();
  this->widget()->setEnabled(!this->Source.isNull());
  this->FixLevel->setEnabled(open);
  this->FixLevel->setText("Fix " + detail_of(status));
  this->Step->setText(open ? QString::number(status["step"].toDouble(), 'f', 0) : "");
  this->Name->setText(this->Source.isNull() ? "No wavepatch dataset is open"
                                            : this->Source->getSMName());
  this->Resolution->setText(in_words(status, "resolution"));
  const char* style = is_blurred(status) ? kWarningStyle : kCalmStyle;
  if (this->Resolution->styleSheet() != style) this->Resolution->setStyleSheet(style);
  const bool paused =
      this->Pause->isChecked() && status["picture"].toBool() && !status["failed"].toBool();
  this->Progress->setFormat(loaded && paused ? "Paused" : in_words(status, "activity"));
  this->Progress->setValue(
      static_cast<int>(100 * status["fraction_done"].toDouble(loaded ? 1 : 0)));
  this->Levels->setText(in_words(status, "levels"));
  this->Reading->setText(open ? size_in(status, "step_bytes_read") + " (" +
                                    size_in(status, "stored_bytes") + " on disk)"
                              : "");
  this->Memory->setText(open ? size_in(status, "memory_bytes") : "");
  this->Tolerances->setText(in_words(status, "tolerances"));
  this->Pause->setEnabled(progressive);
  this->Detail->setEnabled(progressive);
  this->Resume->setEnabled(!progressive);
  if (this->Source.isNull()) return;

  follow(this->Budget, vtkSMPropertyHelper(this->Source->getProxy(), "MemoryBudget").GetAsDouble());
  follow(this->Detail,
         vtkSMPropertyHelper(this->Source->getProxy(), "PixelsPerCell").GetAsDouble());
  const QSignalBlocker quiet(this->Level);
  const bool particles = is_of_particles(status);
  if (this->Level->decimals() != (particles ? 6 : 0)) {
    this->Level->setDecimals(particles ? 6 : 0);
    this->Level->setSingleStep(particles ? 0.05 : 1);
  }
  const double most =
      particles ? 1 : status["max_level"].toDouble(status["finest_refinement"].toDouble());
  if (this->Level->maximum() != most) this->Level->setMaximum(most);
  const QString key = detail_of(status) + (progressive ? "_in_budget" : "");
  if (!this->LevelIsChosen) follow(this->Level, status[key].toDouble());
}

void pqWavePatchPanel::warnInStatusBar() {
  QStringList warnings;
  for (pqPipelineSource* source : pqWavePatchController::readers()) {
    const QJsonObject status = status_of(source);
    if (is_blurred(status)) {
      warnings.append(source->getSMName() + " - " + in_words(status, "resolution"));
    }
  }
  auto* window = qobject_cast<QMainWindow*>(pqCoreUtilities::mainWidget());
  if (this->Warning.isNull() && window != nullptr && !warnings.isEmpty()) {
    this->Warning = plain_label("wavePatchWarning");
    this->Warning->setStyleSheet(kWarningStyle);
    window->statusBar()->insertPermanentWidget(0, this->Warning);
  }
  if (this->Warning.isNull()) return;
  this->Warning->setText(warnings.size() > 1
                             ? warnings[0] + QString(" (and %1 more)").arg(warnings.size() - 1)
                             : warnings.value(0));
  this->Warning->setVisible(!warnings.isEmpty());
}
