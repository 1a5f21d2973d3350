#pragma once

#include "wavepatch/adapt/vtk_data.hpp"

// The parts of add_vtk_data().
namespace wavepatch::adapt {

/// The array's own, or one made from its place among the others.
std::string name_of(const VtkArray& array, std::size_t place);
/// Its values count through the components of each tuple.
Number number_at(const VtkArray& array, std::int64_t place);
double real_at(const VtkArray& array, std::int64_t place);
/// In a box of `size`.
Samples samples_of(const VtkArray& array, const Index3& size);

struct MeshArrays {
  std::map<ArrayShape, Samples> arrays;
  std::shared_ptr<const std::uint8_t> ghosts;
};

/// The point or cell arrays of numbers. Throws unless each fills a box of `size`.
MeshArrays arrays_of(const VtkData& mesh, Centering centering, const Index3& size,
                     Annotations& annotations);

void add_field_arrays(const VtkData& data, const std::string& block, Input& input);
/// Of the points in a box of `size`, as floats.
std::pair<ArrayShape, Samples> positions_of(const VtkData& mesh, const Index3& size);

CellPiece cells_of(const VtkData& mesh, Annotations& annotations);

/// Its axes are not along x, y and z, in either direction.
bool is_rotated(const VtkData& image);

/// Throws unless it is an image, a rectilinear grid or a curvilinear one.
GridPiece grid_of(const VtkData& mesh, Annotations& annotations);
PointPiece points_of(const VtkData& mesh, Annotations& annotations);

}  // namespace wavepatch::adapt
