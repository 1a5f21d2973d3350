#pragma once

#include "writer/vtk/step/piece_shape.hpp"

class vtkDataObject;

namespace wavepatch::vtkio {

/// Index 0 is the first point of the extent. Throws, with advice, for what is not a grid.
Geometry geometry_of(vtkDataObject* data);

/// Sets the shape's points and cells from its geometry and the ghost flags of points and cells.
void leave_out_ghosts(const std::array<const std::uint8_t*, 2>& ghosts, PieceShape& shape);

}  // namespace wavepatch::vtkio
