#ifndef vtkWavePatchSideOutput_h
#define vtkWavePatchSideOutput_h

#include <vtkDataObjectAlgorithm.h>
#include <vtkWeakPointer.h>

#include <memory>

#include "vtkWavePatchReader.h"
#include "vtkWavePatchReaderModule.h"
#include "wavepatch/support/need.hpp"

/**
 * @class vtkWavePatchSideOutput
 * @brief A further output of a reader, made for the need of one consumer.
 *
 * It is an algorithm of its own, so that it has its own time step, and refining the picture does
 * not make it run again. Exact data has the reader's Level and Region if Progressive is off, and
 * full resolution otherwise. It fails if that does not fit in memory.
 */
class VTKWAVEPATCHREADER_EXPORT vtkWavePatchSideOutput : public vtkDataObjectAlgorithm {
 public:
  static vtkWavePatchSideOutput* New();
  vtkTypeMacro(vtkWavePatchSideOutput, vtkDataObjectAlgorithm);
  vtkWavePatchSideOutput(const vtkWavePatchSideOutput&) = delete;
  void operator=(const vtkWavePatchSideOutput&) = delete;

  /// The need as this reader best meets it. It is `picture` if the reader's own output will do.
  /// All ranks call these two together.
  static wavepatch::vtkio::Need Simplify(vtkWavePatchReader* reader, wavepatch::vtkio::Need need);
  void SetNeed(vtkWavePatchReader* reader, const wavepatch::vtkio::Need& need);
  vtkWavePatchReader* GetReader() { return this->Reader; }

  vtkMTimeType GetMTime() override;
  vtkTypeBool ProcessRequest(vtkInformation* request, vtkInformationVector** inputs,
                             vtkInformationVector* outputs) override;

 protected:
  vtkWavePatchSideOutput();
  ~vtkWavePatchSideOutput() override;

 private:
  struct Internals;

  void Answer(vtkInformation* request, vtkInformation* output);
  void Describe(const wavepatch::vtkio::Selected& selected, vtkInformation* output);
  void ReadOnAllRanks(vtkInformation* output);
  void Read(vtkInformation* output);
  void PrepareCache(double bytes);
  void ReadPicture(vtkInformation* output);
  void ReadPieces(const wavepatch::vtkio::Selected& selected, vtkInformation* output);
  wavepatch::view::Measurement GetPart(const wavepatch::vtkio::Selected& selected) const;

  vtkWeakPointer<vtkWavePatchReader> Reader;
  std::unique_ptr<Internals> State;
};

#endif
