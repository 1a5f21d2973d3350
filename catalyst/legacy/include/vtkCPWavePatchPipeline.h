#ifndef vtkCPWavePatchPipeline_h
#define vtkCPWavePatchPipeline_h

#include <vtkCPPipeline.h>

#include <memory>

/**
 * @class vtkCPWavePatchPipeline
 * @brief Appends each input of a legacy Catalyst simulation to a wavepatch dataset.
 *
 * It has the settings of the Catalyst 2 library, with inputs for channels, and reads the same files
 * and environment. It uses the ranks of the global controller, on all of which the processor's
 * RequestDataDescription(), CoProcess() and Finalize() must be called, with the same inputs.
 */
class vtkCPWavePatchPipeline : public vtkCPPipeline {
 public:
  static vtkCPWavePatchPipeline* New();
  vtkTypeMacro(vtkCPWavePatchPipeline, vtkCPPipeline);
  vtkCPWavePatchPipeline(const vtkCPWavePatchPipeline&) = delete;
  void operator=(const vtkCPWavePatchPipeline&) = delete;

  /// Such as ("tolerance", "1e-3") or ("field/T/tolerance", "0.1"), before the first step. A later
  /// call makes the next CoProcess() return 0.
  void SetOption(const char* key, const char* value);
  /// Reads and checks the settings, which the first step does otherwise. Collective. If one is
  /// wrong, it says which and returns 0, and nothing is written.
  int Initialize();

  int RequestDataDescription(vtkCPDataDescription* description) override;
  int CoProcess(vtkCPDataDescription* description) override;
  int Finalize() override;

 protected:
  vtkCPWavePatchPipeline();
  ~vtkCPWavePatchPipeline() override;

 private:
  struct Internals;
  std::unique_ptr<Internals> State;
};

#endif
