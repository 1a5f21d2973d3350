#pragma once

#include "convert/hdf5/array_step.hpp"

namespace wavepatch::convert {

/// Offers the mesh records in a group. Cartesian ones are fields on the points where their values
/// lie, in metres. The others are variables, with the attributes that describe their geometry.
void add_openpmd_meshes(const std::string& group, double time_unit, ArrayStep& step);

}  // namespace wavepatch::convert
