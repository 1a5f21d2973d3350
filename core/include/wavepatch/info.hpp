#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "wavepatch/amr_geometry.hpp"
#include "wavepatch/box_list.hpp"
#include "wavepatch/cells.hpp"
#include "wavepatch/types.hpp"

namespace wavepatch {

/// Where a grid's points are.
struct Geometry {
  /// Points per axis; a 2D grid has 1 in z. Cells are one fewer on each axis that has several.
  Index3 points{1, 1, 1};
  std::array<double, 3> origin{0, 0, 0};
  std::array<double, 3> spacing{1, 1, 1};
  /// Rectilinear axes: one coordinate per point, rising or falling. An axis left empty is uniform.
  std::array<std::vector<double>, 3> coordinates{};
  /// 2 makes tools hand out arrays without a z axis.
  int dimensions = 3;
  /// Turns a uniform grid about its origin. It is listed row by row, and its columns are the
  /// directions of the grid's axes, as in VTK.
  std::array<double, 9> direction{1, 0, 0, 0, 1, 0, 0, 0, 1};

  [[nodiscard]] bool rectilinear() const;
  [[nodiscard]] bool is_rotated() const;
  /// Along the grid's own axis, before it is turned.
  [[nodiscard]] double coordinate(int axis, std::int64_t point) const;
  /// In the world.
  [[nodiscard]] std::array<double, 3> position(const Index3& point) const;
  /// All points or all cells.
  [[nodiscard]] Box extent(Centering centering) const;

  friend bool operator==(const Geometry&, const Geometry&) = default;
};

struct FieldInfo {
  std::string name;
  Type type = Type::float32;
  int components = 1;
  Centering centering = Centering::point;
  Codec codec = Codec::interp;
  /// Per component, the largest error at level 0, earlier lossy copies included. 0 is exact.
  std::vector<double> tolerance;
  std::optional<Number> fill;
  /// Per component, of the values that were written, without NaN, infinities and the fill value.
  std::vector<Interval> range;
  /// Of the Euclidean norm, where there are several components.
  Interval magnitude_range;
  /// Compressed bytes, without the index.
  std::uint64_t stored_bytes = 0;
  Attributes attributes;
  /// Only in an AMR mesh. There `centering` is `point` if any axis is nodal.
  Nodal nodal{};
  Meaning meaning = Meaning::number;
  Labels labels{};
  /// If above 0, each sample is also within this fraction of its own magnitude.
  double pointwise_tolerance = 0;

  /// Per component, how far a level's samples can be from those that were written. The filtered
  /// levels of `zfp` are known only to stay within the range.
  [[nodiscard]] std::vector<double> error_at(int level) const;
};

struct GridInfo {
  std::string name;
  Geometry geometry;
  Index3 patch{64, 64, 64};
  std::vector<FieldInfo> fields;

  /// The coarsest level: log2 of the shortest patch edge of the axes in use.
  [[nodiscard]] int max_level() const;
};

/// Block-structured adaptive mesh refinement.
struct AmrInfo {
  std::string name;
  AmrGeometry geometry;
  /// By refinement, the cells that it has. The boxes are sorted by their lowest corners, with x
  /// fastest. The finest refinements may have none.
  std::vector<BoxList> boxes;
  /// Each has one tolerance and one range for all refinements.
  std::vector<FieldInfo> fields;
  Attributes attributes;
  Index3 patch{64, 64, 64};
  /// The coarsest level of refinement 0. The other refinements have only level 0.
  int max_level = 0;
};

/// The field of every table, and of every curvilinear or unstructured mesh:
/// 2 or 3 components of float32 or float64.
constexpr const char* kPosition = "position";

struct TableFileInfo {
  std::int64_t count = 0;
  /// Around its rows, with z at 0 in 2D. It meets the box of no other file of the table.
  std::array<Interval, 3> box{};
  std::uint64_t stored_bytes = 0;
};

/// Rows that each have a position, and a value of every field.
struct TableInfo {
  std::string name;
  std::int64_t count = 0;
  /// The position is first, unless no rank had a row or declared a field. Ranges are those of the
  /// values that are read back.
  std::vector<FieldInfo> fields;
  Attributes attributes;
  std::vector<TableFileInfo> files;
};

// A particle set is a table with a row for each particle.
using ParticleSetInfo = TableInfo;
using ParticleFileInfo = TableFileInfo;

/// Blocks of points that each have a position of their own.
struct CurvilinearInfo {
  std::string name;
  /// The first field of each is kPosition. Of a geometry, only `points` and `dimensions` count.
  std::vector<GridInfo> blocks;
  /// Those that any block has, with the ranges, the bytes and the largest tolerance of all blocks.
  std::vector<FieldInfo> fields;
  Attributes attributes;
  int max_level = 0;
};

/// Cells that name their points.
struct UnstructuredInfo {
  std::string name;
  std::int64_t points = 0;
  std::int64_t cells = 0;
  std::map<CellType, std::int64_t> cells_by_type;
  /// The first is kPosition.
  std::vector<FieldInfo> fields;
  Attributes attributes;
  bool is_poly_data = false;
  /// What VTK calls the ids. Empty if there are none.
  std::string point_id_name;
  std::string cell_id_name;
  /// The cells are stored in so many chunks, each with a box and with ranges of its own.
  std::int64_t chunks = 0;
  /// Stored for the cells and the original order, without the ids.
  std::uint64_t connectivity_bytes = 0;
  /// Stored for all but the fields, positions included. Steps with the same mesh share them.
  std::uint64_t mesh_bytes = 0;
};

/// Values that are on no mesh: a number, a list, or an array of any shape. It has one component, or
/// two if it is complex.
struct VariableInfo : FieldInfo {
  /// Slowest axis first. Empty for a single value.
  std::vector<std::int64_t> shape{};
  /// Its values, if its meaning is `text`.
  std::vector<std::string> texts{};

  [[nodiscard]] std::int64_t count() const {
    std::int64_t values = 1;
    for (const std::int64_t size : shape) values *= size;
    return values;
  }
};

/// A variable is stored as a grid of this size. Its last axis is x, the one before is y, and all
/// others together are z.
inline Index3 folded(const std::vector<std::int64_t>& shape) {
  Index3 size{1, 1, 1};
  for (std::size_t i = 0; i < shape.size(); ++i)
    size[std::min<std::size_t>(i, 2)] *= shape[shape.size() - 1 - i];
  return size;
}

// The values of MeshInfo::kind.
constexpr const char* kGridKind = "grid";
constexpr const char* kAmrKind = "amr";
constexpr const char* kCurvilinearKind = "curvilinear";
constexpr const char* kUnstructuredKind = "unstructured";
constexpr const char* kParticleKind = "particles";

/// What meshes of all kinds have in common.
struct MeshInfo {
  /// No other mesh of its kind in the step has it.
  std::string name;
  std::string kind;
  std::vector<FieldInfo> fields{};
  /// False for a kind that a later version has added. Such a mesh cannot be read, and has no points
  /// or bounds here.
  bool is_readable = false;
  /// Of an AMR mesh, the cells of all refinements.
  std::int64_t points = 0;
  /// Around its points. They are empty if it has none.
  std::array<Interval, 3> bounds{};

  /// Throws ErrorKind::unsupported, naming the mesh and its kind, unless it is readable.
  void require_readable() const;
};

struct StepInfo {
  std::int64_t step = 0;
  double time = 0;
  /// All of them. The lists by kind below have the details.
  std::vector<MeshInfo> meshes;
  std::vector<GridInfo> grids;
  std::vector<ParticleSetInfo> particles;
  Attributes attributes;
  Order order = Order::hilbert;
  Layout layout = Layout::level;
  /// The step's own files of samples, and their total size.
  int files = 0;
  std::uint64_t stored_bytes = 0;
  std::vector<AmrInfo> amr;
  std::vector<CurvilinearInfo> curvilinear;
  std::vector<UnstructuredInfo> unstructured;
  /// They are not among the meshes.
  std::vector<VariableInfo> variables;
};

}  // namespace wavepatch
