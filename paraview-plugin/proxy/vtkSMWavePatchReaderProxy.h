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
struct Branch;
struct Demands;
}  // namespace wavepatch::pv
#endif

/**
 * @class vtkSMWavePatchReaderProxy
 * @brief Tells the reader what is made of its data. It has no Qt in it.
 *
 * Before every update it looks at the pipeline downstream, gives exact data to each branch that
 * measures or saves, and refines the picture if a view is being captured. Otherwise the panel calls
 * Refine(), and a script invokes the property of that name.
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
  /// particles by their fraction. A pass that takes longer than `seconds` goes on in the
  /// background, for a later call. True if the views need rendering.
  bool Refine(double seconds);
  /// True if Refine() may have something to do.
  bool NeedsRefinement();
  /// True if the command Reload would change the steps.
  bool HasNewSteps();
  /// True if the views have changed since the last call, which cancels a pass in the background.
  bool ViewsAreMoving();
  /// The reader's GetStatus(). It asks the server only if the data has been updated since.
  const char* GetStatus();
  /// Turns the outline that ParaView starts a volume with into a surface, coloured by a field.
  void ShowAsPicture(vtkSMProxy* representation);
  /// Gives exact data to all that `view` shows, until it is called with null.
  void ExportInEveryFrame(vtkSMProxy* view);
  /// Puts RefineRegion's box, unless it is in use, in the middle of the grid.
  void PlaceRegionBox();

  void UpdatePipeline() override;
  using Superclass::UpdatePipeline;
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
  void ReportGridExtent(vtkObject* information, unsigned long event, void* unused);
  void TakeSecretsFromFileName();
  void SendSecrets();
  bool IsProgressive();
  void OnUpdateStarted();
  void BeforeUpdate();
  wavepatch::pv::Demands Synchronize(bool before_update);
  void AdjustNewRepresentations(const wavepatch::pv::Demands& demands);
  bool SelectByPosition(const wavepatch::pv::Demands& demands);
  void SendRoutes(const wavepatch::pv::Demands& demands, bool even_if_unchanged);
  void SendScene(const wavepatch::pv::Demands& demands);
  void MarkDirtyFromHere(const wavepatch::pv::Branch& branch);
  void MarkPictureDirty(const wavepatch::pv::Demands& demands);
  bool ReadPass(const wavepatch::pv::Demands& demands, double seconds);
  double GetBudgetShare();
  double GetPointScale();

  std::unique_ptr<Internals> State;
};

#endif
