#ifndef pqWavePatchController_h
#define pqWavePatchController_h

#include <QElapsedTimer>
#include <QObject>
#include <QTimer>

class pqPipelineSource;
class vtkSMWavePatchReaderProxy;

/// Keeps the progressive readers refining, one pass to a turn of the event loop. ParaView's own
/// streaming is off by default and does not reach the Surface representation.
class pqWavePatchController : public QObject {
  Q_OBJECT

 public:
  explicit pqWavePatchController(QObject* parent);

  /// Null for any other source.
  static vtkSMWavePatchReaderProxy* readerOf(pqPipelineSource* source);
  static QList<pqPipelineSource*> readers();

  void setPaused(bool paused) { this->Paused = paused; }
  /// Moves to the newest step now, and whenever a writer commits another.
  void setFollowing(bool following);

 Q_SIGNALS:
  /// A reader was made, by File > Open or by a state file.
  void readerAdded();
  /// A reader's status may have changed.
  void updated();

 private:
  void tick();
  void followNewest(const QList<pqPipelineSource*>& sources);
  void onBeginPlay();
  void onEndPlay();

  QTimer Timer;
  QElapsedTimer SinceLook;
  bool Following = false;
  bool MustShowNewest = false;
  bool Paused = false;
  bool Playing = false;
};

#endif
