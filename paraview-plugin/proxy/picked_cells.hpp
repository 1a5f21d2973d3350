#pragma once

#include "paraview-plugin/proxy/messages.hpp"

class vtkDataObject;

namespace wavepatch::pv {

/// Where points, or the centres of cells, are in this rank's or another's data. Collective.
Located locate_picked(vtkDataObject* data, const std::vector<Picked>& picked, bool are_cells);

}  // namespace wavepatch::pv
