#pragma once

#include <string>
#include <vector>

#include "convert/dataset/grid_selection.hpp"
#include "convert/vtk/appended_arrays.hpp"

// The text of VTK's XML files of grids and of particles. `step_values` are elements of their field
// data.
namespace wavepatch::convert {

enum class GridFileType { image, rectilinear, structured };

struct VtkPiece {
  std::string path;
  detail::LevelMesh mesh;
};

VtkFrame vtk_frame(const Request& request, const GridSelection& grid, const detail::LevelMesh& mesh,
                   GridFileType form, const std::string& step_values);

/// The position is the first of `fields`, and gets three components. After the fields come the two
/// arrays that make a vertex of each point: 0, 1, 2 ... and 1, 2, 3 ...
VtkFrame vtk_points_frame(const Request& request, const std::vector<FieldInfo>& fields,
                          std::int64_t count, const std::string& step_values);

inline Type vertex_type(std::int64_t count) {
  return count > INT32_MAX ? Type::int64 : Type::int32;
}

/// A .pvti, .pvtr or .pvts file, for the folder that has the pieces.
std::string vtk_summary(const GridSelection& grid, const std::vector<VtkPiece>& pieces,
                        GridFileType form, const std::string& step_values);

}  // namespace wavepatch::convert
