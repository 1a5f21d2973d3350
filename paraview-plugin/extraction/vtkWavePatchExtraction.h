#ifndef vtkWavePatchExtraction_h
#define vtkWavePatchExtraction_h

#include <vtkObject.h>

#include <string>
#include <vector>

#include "vtkWavePatchExtractionModule.h"

/**
 * @class vtkWavePatchExtraction
 * @brief Runs `wavepatch extract` on ParaView's ranks.
 *
 * Sharing the command's code keeps the options, the messages and the bounded memory the same.
 */
class VTKWAVEPATCHEXTRACTION_EXPORT vtkWavePatchExtraction : public vtkObject {
 public:
  static vtkWavePatchExtraction* New();
  vtkTypeMacro(vtkWavePatchExtraction, vtkObject);
  vtkWavePatchExtraction(const vtkWavePatchExtraction&) = delete;
  void operator=(const vtkWavePatchExtraction&) = delete;

  /// The words that follow `wavepatch extract`.
  void AddArgument(const char* word) { this->Arguments.emplace_back(word != nullptr ? word : ""); }
  void ClearArguments() { this->Arguments.clear(); }

  /// Collective over the global controller. Rank 0 prints what the command prints.
  void Run();
  /// 0 done, 1 failed, 2 wrong usage.
  vtkGetMacro(ExitStatus, int);

 protected:
  vtkWavePatchExtraction() = default;
  ~vtkWavePatchExtraction() override = default;

 private:
  std::vector<std::string> Arguments;
  int ExitStatus = 1;
};

#endif
