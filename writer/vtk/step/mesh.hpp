#pragma once

#include "wavepatch/info.hpp"

class vtkDataObject;

namespace wavepatch::vtkio {

/// Index 0 is the first point of the extent. Throws, with advice, for what is not a grid.
Geometry geometry_of(vtkDataObject* data);

}  // namespace wavepatch::vtkio
