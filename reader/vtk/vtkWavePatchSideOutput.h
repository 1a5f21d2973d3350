#ifndef vtkWavePatchSideOutput_h
#define vtkWavePatchSideOutput_h

#include <vtkDataObjectAlgorithm.h>
#include <vtkWeakPointer.h>

#include <memory>
#include <optional>

#include "vtkWavePatchReader.h"
#include "vtkWavePatchReaderModule.h"
#include "wavepatch/view.hpp"

namespace wavepatch::vtkio {

/// What one consumer of a reader has to get.
struct Need {
  enum class Kind {
    /// The reader's own output.
    picture,
    /// Without field data, and only the blocks that the planes of `places` cut, if there are any.
    picture_for_filter,
    /// The same with the cells that close contours between levels.
    picture_with_seams,
    /// The picture, which is one block, as a data set that is not partitioned.
    picture_block,
    /// With full resolution at `places`.
    picture_exact_at_places,
    /// The grid's box alone.
    outline,
    /// Data that does not depend on the view, all of it or that at `places`: as partitions,
    exact_blocks,
    /// as one grid, of which only the requested extent is read,
    exact_grid,
    /// as an unstructured grid,
    exact_cells,
    /// or as whichever of the last two is the smaller. Simplify() chooses.
    exact,
  };
  Kind kind = Kind::picture;
  std::optional<view::Places> places{};
  /// Of an exact grid, only the points with this index along this axis are needed.
  std::optional<std::pair<int, int>> plane{};

  [[nodiscard]] bool follows_picture() const { return kind < Kind::outline; }
  friend bool operator==(const Need&, const Need&) = default;
};

}  // namespace wavepatch::vtkio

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
