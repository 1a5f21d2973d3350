#ifndef vtkWavePatchExtraction_h
#define vtkWavePatchExtraction_h

#include <vtkObject.h>

#include <string>
#include <vector>

#include "vtkWavePatchExtractionModule.h"

/**
 * @class vtkWavePatchExtraction
 * @brief Runs an extraction on ParaView's ranks.
 *
 * It has the options, the messages and the bounded memory of `wavepatch extract`.
 */
class VTKWAVEPATCHEXTRACTION_EXPORT vtkWavePatchExtraction : public vtkObject {
 public:
  static vtkWavePatchExtraction* New();
  vtkTypeMacro(vtkWavePatchExtraction, vtkObject);
  vtkWavePatchExtraction(const vtkWavePatchExtraction&) = delete;
  void operator=(const vtkWavePatchExtraction&) = delete;

  /// As JSON: what the input and the output may be, and the options.
  const char* GetUsage();
  /// The input, the output, and then a name and a value for each option.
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
  std::string Usage;
  int ExitStatus = 1;
};

#endif
