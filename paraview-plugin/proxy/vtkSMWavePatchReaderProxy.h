#ifndef vtkSMWavePatchReaderProxy_h
#define vtkSMWavePatchReaderProxy_h

#include <vtkSMSourceProxy.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "vtkWavePatchProxiesModule.h"

#ifndef __VTK_WRAP__
namespace wavepatch::pv {
class ReaderProxy;
}
#endif

/**
 * @class vtkSMWavePatchReaderProxy
 * @brief Connects a wavepatch::pv::ReaderProxy to ParaView's events. It has no Qt in it.
 *
 * State files and traces save every property. So a URL's password and query are taken out of
 * FileName as soon as it is set, and reach the reader by a call.
 */
class VTKWAVEPATCHPROXIES_EXPORT vtkSMWavePatchReaderProxy : public vtkSMSourceProxy {
 public:
  static vtkSMWavePatchReaderProxy* New();
  vtkTypeMacro(vtkSMWavePatchReaderProxy, vtkSMSourceProxy);
  vtkSMWavePatchReaderProxy(const vtkSMWavePatchReaderProxy&) = delete;
  void operator=(const vtkSMWavePatchReaderProxy&) = delete;

  /// True if the command Reload would change the steps.
  bool HasNewSteps();
  /// The reader's GetStatus(). It asks the server only if the data has been updated since.
  const char* GetStatus();
  /// For a new representation after File > Open.
  void ShowAsPicture(vtkSMProxy* representation);
  /// Gives exact data to all that `view` shows, until it is called with null.
  void ExportInEveryFrame(vtkSMProxy* view);

  void UpdatePipeline() override;
  using Superclass::UpdatePipeline;
#ifndef __VTK_WRAP__
  wavepatch::pv::ReaderProxy& GetReaderProxy();
  /// This one first.
  std::vector<vtkSMProxy*> GetReadersOfDataset();
  /// Has `create` make readers of `url`, without showing it the password or the query.
  static void WithBareUrl(const std::string& url,
                          const std::function<void(const std::string&)>& create);
#endif

 protected:
  vtkSMWavePatchReaderProxy();
  ~vtkSMWavePatchReaderProxy() override;

  void CreateVTKObjects() override;
  void PostUpdateData(bool using_cache) override;
  void SetPropertyModifiedFlag(const char* name, int flag) override;

 private:
  struct Internals;

  void OnPropertyUpdated(vtkObject* caller, unsigned long event, void* name);
  void ReportWholeMesh(vtkObject* information, unsigned long event, void* unused);
  void TakeSecretsFromFileName();
  void SendSecrets();
  void OnUpdateStarted();

  std::unique_ptr<Internals> State;
};

#endif
