#pragma once

#include "wavepatch/proxy/client.hpp"

class vtkDataObject;

namespace wavepatch::pv {

/// The position, the distance of Located, and 1 if it was found.
using Found = std::array<double, 5>;

/// A point, or the centre of a cell, in this rank's or another's data. Collective.
Found locate_picked(vtkDataObject* data, const Picked& picked, bool is_cell);

}  // namespace wavepatch::pv
