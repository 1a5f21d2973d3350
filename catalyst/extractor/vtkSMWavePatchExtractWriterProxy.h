#ifndef vtkSMWavePatchExtractWriterProxy_h
#define vtkSMWavePatchExtractWriterProxy_h

#include <vtkSMDataExtractWriterProxy.h>
#include <vtkWeakPointer.h>

#include "vtkWavePatchExtractorModule.h"

/**
 * @class vtkSMWavePatchExtractWriterProxy
 * @brief Tells the writer the step's number and time, which other extractors put in a file name.
 */
class VTKWAVEPATCHEXTRACTOR_EXPORT vtkSMWavePatchExtractWriterProxy
    : public vtkSMDataExtractWriterProxy {
 public:
  static vtkSMWavePatchExtractWriterProxy* New();
  vtkTypeMacro(vtkSMWavePatchExtractWriterProxy, vtkSMDataExtractWriterProxy);
  vtkSMWavePatchExtractWriterProxy(const vtkSMWavePatchExtractWriterProxy&) = delete;
  void operator=(const vtkSMWavePatchExtractWriterProxy&) = delete;

  /// False if the step was not written.
  bool Write(vtkSMExtractsController* controller) override;

 protected:
  vtkSMWavePatchExtractWriterProxy() = default;
  ~vtkSMWavePatchExtractWriterProxy() override = default;

 private:
  /// A simulation keeps one for its run, and each Save Extracts has a new one.
  vtkWeakPointer<vtkObject> Controller;
  int Pass = 0;
};

#endif
