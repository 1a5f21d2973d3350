#pragma once

#include "writer/adapt/annotations.hpp"

class vtkFieldData;

namespace wavepatch::vtkio {

/// Throws if the field data marks the input as view-dependent.
void add_field_data(vtkFieldData* data, adapt::Annotations& annotations);

}  // namespace wavepatch::vtkio
