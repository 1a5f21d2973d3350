#ifndef vtkWavePatchReader_h
#define vtkWavePatchReader_h

#include <vtkDataArray.h>
#include <vtkDataArraySelection.h>
#include <vtkDataObjectAlgorithm.h>
#include <vtkImplicitFunction.h>
#include <vtkNew.h>
#include <vtkSmartPointer.h>
#include <vtkStringArray.h>

#include <memory>
#include <string>

#include "vtkWavePatchReaderModule.h"

namespace wavepatch {
namespace vtkio {
class PipelineReader;
struct DataArray;
}  // namespace vtkio
}  // namespace wavepatch

/**
 * @class vtkWavePatchReader
 * @brief Reads one grid of a wavepatch dataset at any level, or a fraction of one particle set.
 *
 * The output is vtkImageData, or vtkRectilinearGrid for a rectilinear grid, with extents in the
 * level's indices. The reader has time steps and reads only the requested sub-extent or piece.
 *
 * An AMR mesh is a vtkOverlappingAMR, or a vtkPartitionedDataSet of images if a ratio differs
 * between the axes. Particles are vtkPolyData with a vertex each.
 *
 * With Progressive on, the output is a picture: a vtkPartitionedDataSet of such blocks at mixed
 * levels, or a sample of the particles. It starts coarse, and each RefineFor() sharpens it where
 * the views look. Whatever measures or saves takes a vtkWavePatchSideOutput instead. A small
 * step is read whole, as with Progressive off.
 */
class VTKWAVEPATCHREADER_EXPORT vtkWavePatchReader : public vtkDataObjectAlgorithm {
 public:
  static vtkWavePatchReader* New();
  vtkTypeMacro(vtkWavePatchReader, vtkDataObjectAlgorithm);
  void PrintSelf(ostream& os, vtkIndent indent) override;
  vtkWavePatchReader(const vtkWavePatchReader&) = delete;
  void operator=(const vtkWavePatchReader&) = delete;

  /// The dataset's directory or URL.
  void SetFileName(const char* path);
  const char* GetFileName() { return this->FileName.c_str(); }
  /// FileName with its password or query, for those who keep these out of FileName.
  void SetUrlWithSecrets(const char* url);
  static int CanReadFile(const char* path);
  /// Opens the dataset again, to see the steps that were written since.
  void Reload();
  /// True if Reload() would change the steps. It reads only the manifest.
  int GetHasNewSteps();

  /// Empty means the first grid. The names are known after UpdateInformation().
  void SetGridName(const char* name);
  const char* GetGridName() { return this->GridName.c_str(); }
  vtkStringArray* GetGridNames() { return this->GridNames; }

  /// Reads this particle set instead of a grid. Empty means the first, if there is no grid.
  void SetParticleSetName(const char* name);
  const char* GetParticleSetName() { return this->ParticleSetName.c_str(); }
  /// If there are grids, an empty name comes first, which stands for them.
  vtkStringArray* GetParticleSetNames() { return this->ParticleSetNames; }
  int GetHasParticles() { return this->ParticleSetNames->GetNumberOfValues() > 0 ? 1 : 0; }
  /// The share of the particles to read. It is a fair sample, and part of every larger one.
  vtkSetMacro(Fraction, double);
  vtkGetMacro(Fraction, double);

  /// Level k has every 2^k-th sample; 0 is full resolution.
  vtkSetMacro(Level, int);
  vtkGetMacro(Level, int);
  /// From 0 to the coarsest level.
  vtkGetVector2Macro(LevelRange, int);

  /// The finest refinement of an AMR mesh that is read; -1 is all.
  vtkSetMacro(Refinement, int);
  vtkGetMacro(Refinement, int);
  /// From -1 to the finest refinement.
  vtkGetVector2Macro(RefinementRange, int);
  int GetHasAmr() { return this->RefinementRange[1] >= 0 ? 1 : 0; }
  /// Gives an AMR mesh as one image at that refinement.
  vtkSetMacro(Resample, bool);
  vtkGetMacro(Resample, bool);
  /// Gives an AMR mesh's cell fields on the points too, so that contours close between its boxes.
  vtkSetMacro(PointValues, bool);
  vtkGetMacro(PointValues, bool);

  /// Reads only the points in Region, which is in level-0 indices and includes its ends.
  vtkSetMacro(UseRegion, bool);
  vtkGetMacro(UseRegion, bool);
  vtkSetVector6Macro(Region, int);
  vtkGetVector6Macro(Region, int);
  /// All points, in level-0 indices.
  vtkGetVector6Macro(GridExtent, int);

  /// Hands out a declared fill value as NaN, which colour ranges leave out. An integer field that
  /// has one becomes a float field.
  vtkSetMacro(FillAsNaN, bool);
  vtkGetMacro(FillAsNaN, bool);

  vtkDataArraySelection* GetPointDataArraySelection() { return this->PointArrays; }
  vtkDataArraySelection* GetCellDataArraySelection() { return this->CellArrays; }
  vtkDataArraySelection* GetParticleArraySelection() { return this->ParticleArrays; }

  /// Ignores Level, Refinement, Resample, Region and Fraction, and follows the settings below
  /// instead.
  vtkSetMacro(Progressive, bool);
  vtkGetMacro(Progressive, bool);

  /// In MiB, for the blocks of all pieces and the cache of decoded patches, half each.
  vtkSetClampMacro(MemoryBudget, double, 1, VTK_DOUBLE_MAX);
  vtkGetMacro(MemoryBudget, double);
  /// Refinement stops when cells are this small on screen.
  vtkSetClampMacro(PixelsPerCell, double, 0.01, VTK_DOUBLE_MAX);
  vtkGetMacro(PixelsPerCell, double);

  /// If it is a vtkBox, only patches that touch it are refined.
  vtkSetSmartPointerMacro(RefineRegion, vtkImplicitFunction);
  /// Only patches where ValueField, or its magnitude, may be in ValueInterval are refined.
  vtkSetMacro(ConfineToValues, bool);
  vtkGetMacro(ConfineToValues, bool);
  void SetValueField(const char* name);
  vtkSetVector2Macro(ValueInterval, double);
  vtkGetVector2Macro(ValueInterval, double);
  vtkStringArray* GetFieldNames() { return this->FieldNames; }

#ifndef __VTK_WRAP__
  /// What does the reading, and takes the scene that the picture is refined for.
  wavepatch::vtkio::PipelineReader& GetPipelineReader();
  static vtkSmartPointer<vtkDataArray> MakeArray(const wavepatch::vtkio::DataArray& described);
#endif
  /// Reads every step whole even with Progressive on, where pictures could end up being measured.
  vtkSetMacro(AlwaysWhole, bool);

  /// Reads the next pass, and modifies the reader if that changes the output. A pass that takes
  /// longer goes on in the background, until a later call takes it. All ranks must call it
  /// together.
  void RefineFor(double seconds);

  /// JSON: progress, levels in use, bytes read, memory, and each field's tolerance and ranges.
  const char* GetStatus();

  vtkMTimeType GetMTime() override;
  /// When a property last changed. Refining the picture does not count.
  vtkMTimeType GetPropertiesMTime() {
    return this->Superclass::GetMTime();
  }

  vtkTypeBool ProcessRequest(vtkInformation* request, vtkInformationVector** inputs,
                             vtkInformationVector* outputs) override;

 protected:
  vtkWavePatchReader();
  ~vtkWavePatchReader() override;

 private:
  class Internals;

  void SetText(std::string& member, const char* text);
  void OnSelectionChanged();

  std::string FileName;
  std::string UrlWithSecrets;
  std::string GridName;
  std::string ParticleSetName;
  int Level = 0;
  int Refinement = -1;
  bool Resample = false;
  bool PointValues = false;
  double Fraction = 1;
  std::string ValueField;
  double MemoryBudget = 1024;
  double PixelsPerCell = 1;
  bool Progressive = false;
  bool AlwaysWhole = false;
  bool ConfineToValues = false;
  bool UseRegion = false;
  bool FillAsNaN = true;
  // NOLINTBEGIN(modernize-avoid-c-arrays): VTK's macros need them.
  double ValueInterval[2] = {0, 0};
  int LevelRange[2] = {0, 0};
  int RefinementRange[2] = {-1, -1};
  int Region[6] = {0, -1, 0, -1, 0, -1};
  int GridExtent[6] = {0, -1, 0, -1, 0, -1};
  // NOLINTEND(modernize-avoid-c-arrays)
  vtkNew<vtkStringArray> GridNames;
  vtkNew<vtkDataArraySelection> PointArrays;
  vtkNew<vtkDataArraySelection> CellArrays;
  vtkNew<vtkStringArray> ParticleSetNames;
  vtkNew<vtkDataArraySelection> ParticleArrays;
  vtkNew<vtkStringArray> FieldNames;
  vtkSmartPointer<vtkImplicitFunction> RefineRegion;
  std::unique_ptr<Internals> State;
};

#endif
