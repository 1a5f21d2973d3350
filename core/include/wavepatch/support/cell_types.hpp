#pragma once

#include <optional>
#include <span>
#include <string>

#include "wavepatch/cells.hpp"
#include "wavepatch/info.hpp"

namespace wavepatch::detail {

struct CellShape {
  /// Empty for a number that is no cell type.
  std::string_view name{};
  /// The linear cell that its first points make. Its own type if it is linear.
  CellType linear = CellType::empty;
  int dimensions = 0;
  /// The least number of points, and whether it may have more.
  int points = 0;
  bool is_variable = false;
};

const CellShape& shape_of(CellType type);
/// Nothing if VTK has no such cell.
std::optional<CellType> cell_type_numbered(std::int64_t number);
std::optional<CellType> cell_type_named(std::string_view name);
bool can_have_points(CellType type, std::int64_t points);
/// Its edges may bulge past its points.
inline bool is_curved(CellType type) {
  return shape_of(type).linear != type;
}

/// VTK's poly data has four lists of cells: vertices, lines, polygons and strips. Nothing for a
/// cell that fits none.
std::optional<int> poly_data_list(CellType type);
/// The type that VTK gives a cell of such a list.
CellType type_in_poly_data(int list, std::int64_t points);

/// Where the polyhedron that starts at `first` ends in a list of faces that has been checked.
template <class Integer>
std::size_t end_of_polyhedron(std::span<const Integer> faces, std::size_t first) {
  for (auto left = faces[first++]; left > 0; --left) first += faces[first] + 1;
  return first;
}

// VTK's arrays that shape Lagrange and Bezier cells.
constexpr const char* kDegreesName = "HigherOrderDegrees";
constexpr const char* kWeightsName = "RationalWeights";
/// Such a field is exact, and is read along with any other.
inline bool shapes_cells(const FieldInfo& field) {
  return field.name == (field.centering == Centering::cell ? kDegreesName : kWeightsName);
}

/// Such as "the unstructured mesh 'wing'".
std::string describe_mesh(std::string_view kind, std::string_view name);

}  // namespace wavepatch::detail
