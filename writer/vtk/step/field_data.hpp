#pragma once

#include "wavepatch/adapt/input.hpp"

class vtkFieldData;

namespace wavepatch::vtkio {

/// Throws if the field data marks the input as view-dependent.
void add_field_data(vtkFieldData* data, const std::string& block, adapt::Input& input);

}  // namespace wavepatch::vtkio
