#ifndef pqWavePatchPanel_h
#define pqWavePatchPanel_h

#include <QDockWidget>
#include <QPointer>

class pqPipelineSource;
class pqWavePatchController;
class QCheckBox;
class QDoubleSpinBox;
class QFormLayout;
class QLabel;
class QProgressBar;
class QPushButton;

/// Shows and steers the wavepatch reader that the active source comes from.
class pqWavePatchPanel : public QDockWidget {
  Q_OBJECT

 public:
  explicit pqWavePatchPanel(QWidget* parent = nullptr);

 private:
  void addReadouts(QFormLayout* form);
  void addControls(QFormLayout* form);
  void followActiveSource();
  void showStatus();
  void warnInStatusBar();
  void setReaderProperties(const QMap<QByteArray, double>& values);

  pqWavePatchController* Controller;
  QPointer<pqPipelineSource> Source;
  /// Until the user picks a level to fix, the panel offers the finest that fits the budget.
  bool LevelIsChosen = false;

  QLabel* Name = nullptr;
  QLabel* Resolution = nullptr;
  QProgressBar* Progress = nullptr;
  QLabel* Step = nullptr;
  QLabel* Levels = nullptr;
  QLabel* Reading = nullptr;
  QLabel* Memory = nullptr;
  QLabel* Tolerances = nullptr;
  QCheckBox* Pause = nullptr;
  QDoubleSpinBox* Budget = nullptr;
  QDoubleSpinBox* Detail = nullptr;
  /// Or the fraction of particles.
  QDoubleSpinBox* Level = nullptr;
  QPushButton* FixLevel = nullptr;
  QPushButton* Resume = nullptr;
  /// In the main window, so that it shows even when this panel is closed.
  QPointer<QLabel> Warning;
};

#endif
