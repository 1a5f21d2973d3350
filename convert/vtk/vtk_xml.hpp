#pragma once

#include <string>
#include <vector>

#include "convert/dataset/grid_selection.hpp"
#include "writer/files/shared_files.hpp"

// The text of VTK's XML files. Their samples are raw and at known offsets, so that ranks can fill
// one file together in bounded memory, which VTK's own writers cannot do.
namespace wavepatch::convert {

/// A VTK file without its samples.
struct VtkFrame {
  /// The bytes around the samples, each with its offset.
  std::vector<std::pair<std::uint64_t, std::string>> parts;
  /// Where the samples of each field go.
  std::vector<std::uint64_t> offsets;
};

enum class GridFileType { image, rectilinear, structured };

struct VtkPiece {
  std::string path;
  detail::LevelMesh mesh;
};

VtkFrame vtk_frame(const GridSelection& grid, const detail::LevelMesh& mesh, GridFileType form,
                   double time);

/// The position is the first of `fields`, and gets three components. After the fields come the two
/// arrays that make a vertex of each point: 0, 1, 2 ... and 1, 2, 3 ...
VtkFrame vtk_points_frame(const std::vector<FieldInfo>& fields, std::int64_t count, double time);

inline Type vertex_type(std::int64_t count) {
  return count > INT32_MAX ? Type::int64 : Type::int32;
}

void write_frame(const VtkFrame& frame, detail::SharedFiles& files, int file);

/// A .pvti, .pvtr or .pvts file, for the folder that has the pieces.
std::string vtk_summary(const GridSelection& grid, const std::vector<VtkPiece>& pieces,
                        GridFileType form, double time);

}  // namespace wavepatch::convert
