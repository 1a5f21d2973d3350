#ifndef vtkWavePatchExtractWriter_h
#define vtkWavePatchExtractWriter_h

#include <memory>

#include "vtkWavePatchExtractorModule.h"
#include "vtkWavePatchWriter.h"

/**
 * @class vtkWavePatchExtractWriter
 * @brief The extractor's writer: it keeps its dataset open, and appends a step at each Write().
 */
class VTKWAVEPATCHEXTRACTOR_EXPORT vtkWavePatchExtractWriter : public vtkWavePatchWriter {
 public:
  static vtkWavePatchExtractWriter* New();
  vtkTypeMacro(vtkWavePatchExtractWriter, vtkWavePatchWriter);
  vtkWavePatchExtractWriter(const vtkWavePatchExtractWriter&) = delete;
  void operator=(const vtkWavePatchExtractWriter&) = delete;

  vtkSetMacro(Time, double);
  /// Tells one pass over the steps from the next. Only the first step of a pass may rewind.
  vtkSetMacro(Pass, int);
  /// Write() returns once the input may change, and a thread goes on to commit the step.
  vtkSetMacro(Async, bool);

 protected:
  vtkWavePatchExtractWriter();
  ~vtkWavePatchExtractWriter() override;

  void WriteSteps(bool update_input) override;

 private:
  struct Run;

  double Time = 0;
  int Pass = 0;
  bool Async = false;
  std::shared_ptr<Run> Current;
};

#endif
