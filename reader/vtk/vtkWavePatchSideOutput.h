#ifndef vtkWavePatchSideOutput_h
#define vtkWavePatchSideOutput_h

#include <vtkDataObjectAlgorithm.h>
#include <vtkWeakPointer.h>

#include <optional>

#include "vtkWavePatchReader.h"
#include "vtkWavePatchReaderModule.h"
#include "wavepatch/pipeline/output.hpp"

/**
 * @class vtkWavePatchSideOutput
 * @brief A further output of a reader, made for the need of one consumer.
 */
class VTKWAVEPATCHREADER_EXPORT vtkWavePatchSideOutput : public vtkDataObjectAlgorithm {
 public:
  static vtkWavePatchSideOutput* New();
  vtkTypeMacro(vtkWavePatchSideOutput, vtkDataObjectAlgorithm);
  vtkWavePatchSideOutput(const vtkWavePatchSideOutput&) = delete;
  void operator=(const vtkWavePatchSideOutput&) = delete;

  /// The need is one that the reader has simplified. Collective.
  void SetNeed(vtkWavePatchReader* reader, const wavepatch::vtkio::Need& need);
  vtkWavePatchReader* GetReader() { return this->Reader; }

  vtkMTimeType GetMTime() override;
  vtkTypeBool ProcessRequest(vtkInformation* request, vtkInformationVector** inputs,
                             vtkInformationVector* outputs) override;

 protected:
  vtkWavePatchSideOutput();
  ~vtkWavePatchSideOutput() override;

 private:
  vtkWeakPointer<vtkWavePatchReader> Reader;
  bool FollowsPicture = false;
  std::optional<wavepatch::vtkio::SideOutput> Output;
};

#endif
