#ifndef vtkSMWavePatchReaderProxy_h
#define vtkSMWavePatchReaderProxy_h

#include <vtkSMSourceProxy.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "vtkWavePatchProxiesModule.h"

/**
 * @class vtkSMWavePatchReaderProxy
 * @brief Tells a progressive reader what the views show. It has no Qt in it.
 *
 * The panel calls Refine(); a script invokes the property of that name.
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

  /// One pass, for the views that show this reader or anything made from it. It also sizes
  /// particles by their fraction. True if the views need rendering.
  bool Refine();
  /// True if Refine() may have something to do.
  bool NeedsRefinement();
  /// True if the command Reload would change the steps.
  bool HasNewSteps();
  /// True if the views have changed since the last call.
  bool ViewsAreMoving();
  /// The reader's GetStatus(). It asks the server only if the data has been updated since.
  const char* GetStatus();
  /// Turns the outline that ParaView starts a volume with into a surface, coloured by a field.
  void ShowAsPicture(vtkSMProxy* representation);
  /// Puts RefineRegion's box, unless it is in use, in the middle of the grid.
  void PlaceRegionBox();
#ifndef __VTK_WRAP__
  /// This one first. Those that are shown progressively share their memory budget.
  std::vector<vtkSMWavePatchReaderProxy*> GetReadersOfDataset();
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
  void TakeSecretsFromFileName();
  void SendSecrets();
  void BeforeUpdate();
  void FixLevelForSlices();
  bool PlanPass();
  double GetBudgetShare();
  double GetPointScale();
  bool ExtendColourRanges();

  std::unique_ptr<Internals> State;
};

#endif
