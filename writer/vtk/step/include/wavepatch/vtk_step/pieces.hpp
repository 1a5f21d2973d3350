#pragma once

#include "wavepatch/adapt/input.hpp"

class vtkDataObject;

namespace wavepatch::vtkio {

/// Adds this rank's pieces. Throws, with advice, for data that is neither grid nor points.
void collect_pieces(vtkDataObject* data, adapt::Input& input);

}  // namespace wavepatch::vtkio
