#pragma once

#include "wavepatch/adapt/piece_shape.hpp"

class vtkDataObject;

namespace wavepatch::vtkio {

/// Index 0 is the first point of the extent. Throws, with advice, for what is not a grid.
Geometry geometry_of(vtkDataObject* data);
/// Says which numbers of that geometry were rounded to single precision.
void note_precision(vtkDataObject* data, adapt::PieceShape& shape);

}  // namespace wavepatch::vtkio
