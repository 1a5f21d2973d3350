#pragma once

#include "wavepatch/convert/request.hpp"

// The options with which an input's arrays are written.
namespace wavepatch::convert {

/// A tolerance for all fields does not reach coordinates.
FieldOptions options_for(const FieldInfo& field, const Request& request, bool is_position);
FieldOptions options_for(const VariableInfo& variable, const Request& request);

/// Throws if --fill would take the place of a fill value that a file declares, since its missing
/// samples would become data. That of a simulation's own dataset may be corrected.
void refuse_second_fills(const StepInfo& step, const Request& request, bool is_dataset);

}  // namespace wavepatch::convert
