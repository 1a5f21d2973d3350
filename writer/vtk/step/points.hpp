#pragma once

#include "wavepatch/adapt/input.hpp"

class vtkDataObject;
class vtkPointSet;

namespace wavepatch::vtkio {

/// `data`, if it is a point set that has no cells but vertices; otherwise null.
vtkPointSet* as_point_cloud(vtkDataObject* data);

/// Every point that is no ghost. The piece's set is left unnamed.
adapt::PointPiece points_of(vtkPointSet* mesh, adapt::Annotations& annotations);

}  // namespace wavepatch::vtkio
