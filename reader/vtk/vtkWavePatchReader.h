#ifndef vtkWavePatchReader_h
#define vtkWavePatchReader_h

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
struct GridInfo;
struct ParticleSetInfo;
class Step;
namespace detail {
struct LevelMesh;
}
}  // namespace wavepatch

/**
 * @class vtkWavePatchReader
 * @brief Reads one grid of a wavepatch dataset at any level, or a fraction of one particle set.
 *
 * The output is vtkImageData, or vtkRectilinearGrid for a rectilinear grid, with extents in the
 * level's indices. The reader has time steps and reads only the requested sub-extent or piece.
 *
 * Particles are vtkPolyData with a vertex each.
 *
 * With Progressive on, a grid is a vtkPartitionedDataSet of such blocks at mixed levels. It
 * starts coarse, and each Refine() sharpens it where the Viewports look.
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

  /// Reads only the points in Region, which is in level-0 indices and includes its ends.
  vtkSetMacro(UseRegion, bool);
  vtkGetMacro(UseRegion, bool);
  vtkSetVector6Macro(Region, int);
  vtkGetVector6Macro(Region, int);
  /// All points, in level-0 indices.
  vtkGetVector6Macro(GridExtent, int);

  /// Hands out the declared fill value of float fields as NaN, which colour ranges leave out.
  vtkSetMacro(FillAsNaN, bool);
  vtkGetMacro(FillAsNaN, bool);

  vtkDataArraySelection* GetPointDataArraySelection() { return this->PointArrays; }
  vtkDataArraySelection* GetCellDataArraySelection() { return this->CellArrays; }
  vtkDataArraySelection* GetParticleArraySelection() { return this->ParticleArrays; }

  /// Ignores Level, Region and Fraction, and follows the settings below instead.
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

  // These describe what is drawn. They do not modify the reader; the next Refine() uses them.
  /// The 16 numbers of the matrix from data to clip coordinates, row by row; width; height.
  void AddViewport(const double numbers[18]);  // NOLINT(modernize-avoid-c-arrays)
  void ClearViewports();
  /// Only patches that a plane a x + b y + c z + d = 0 cuts are refined, if there is any.
  void AddPlane(double a, double b, double c, double d);
  void ClearPlanes();
  /// This reader's part of MemoryBudget, where several show one dataset.
  void SetBudgetShare(double share);
  /// One block at one level over the visible box, as volume rendering needs.
  void SetOneLevel(bool on);

  /// While it is on, progressive output fails, so that it is not saved as if it were the whole.
  /// Each call modifies the reader, since VTK takes an output that has failed as up to date.
  void SetFeedsWriter(bool on);

  /// Plans the next pass, and modifies the reader if that changes the output.
  void Refine();

  /// JSON: progress, levels in use, bytes read, memory, and each field's tolerance and ranges.
  const char* GetStatus();

  vtkMTimeType GetMTime() override;

  vtkTypeBool ProcessRequest(vtkInformation* request, vtkInformationVector** inputs,
                             vtkInformationVector* outputs) override;

 protected:
  vtkWavePatchReader();
  ~vtkWavePatchReader() override;

 private:
  struct Internals;

  template <class Work>
  bool Attempt(const Work& work);
  void SetText(std::string& member, const char* text);
  const std::string& GetLocation() const;
  void OnSelectionChanged();
  void CreateOutput(vtkInformation* output);
  void ListContents(vtkInformation* output);
  void ListArrays(const wavepatch::GridInfo& grid);
  void ListArrays(const wavepatch::ParticleSetInfo& set);
  void ListArray(int kind, const std::string& name);
  static void DescribePieces(vtkInformation* output);
  void DescribeStep(vtkInformation* output);
  void DescribeGrid(const wavepatch::GridInfo& grid, vtkInformation* output);
  wavepatch::detail::LevelMesh WholeMesh(const wavepatch::GridInfo& grid) const;
  void FollowWholeExtent(vtkInformation* output);
  void ReadLevel(vtkInformation* output);
  void ReadProgressively(vtkInformation* output);
  void ReadParticles(vtkInformation* output);
  void Select(vtkInformation* output);
  void SelectParticles(const wavepatch::Step& step);
  void UpdateFocus();
  void ConfineFocusToValues();
  void SumOverRanks(vtkInformation* output);

  std::string FileName;
  std::string UrlWithSecrets;
  std::string GridName;
  std::string ParticleSetName;
  int Level = 0;
  double Fraction = 1;
  double BudgetShare = 1;
  std::string ValueField;
  double MemoryBudget = 1024;
  double PixelsPerCell = 1;
  bool Progressive = false;
  bool FeedsWriter = false;
  bool ConfineToValues = false;
  bool UseRegion = false;
  bool FillAsNaN = false;
  // NOLINTBEGIN(modernize-avoid-c-arrays): VTK's macros need them.
  double ValueInterval[2] = {0, 0};
  int LevelRange[2] = {0, 0};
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
