#ifndef vtkSMWavePatchWriterProxy_h
#define vtkSMWavePatchWriterProxy_h

#include <vtkSMWriterProxy.h>

#include "vtkWavePatchSavingModule.h"

/**
 * @class vtkSMWavePatchWriterProxy
 * @brief Makes a script fail if its data was not saved. ParaView itself only prints the error.
 *
 * SaveData raises an exception. A script that updates a writer itself may read ErrorMessage and
 * deal with the failure; if it does not, it exits with status 1.
 */
class VTKWAVEPATCHSAVING_EXPORT vtkSMWavePatchWriterProxy : public vtkSMWriterProxy {
 public:
  static vtkSMWavePatchWriterProxy* New();
  vtkTypeMacro(vtkSMWavePatchWriterProxy, vtkSMWriterProxy);
  vtkSMWavePatchWriterProxy(const vtkSMWavePatchWriterProxy&) = delete;
  void operator=(const vtkSMWavePatchWriterProxy&) = delete;

  void UpdatePipeline() override;
  void UpdatePipeline(double time) override;

 protected:
  vtkSMWavePatchWriterProxy() = default;
  ~vtkSMWavePatchWriterProxy() override = default;

  void UpdatePropertyInformationInternal(vtkSMProperty* property) override;

 private:
  void ReportFailure();

  bool HasUnreadFailure = false;
};

#endif
