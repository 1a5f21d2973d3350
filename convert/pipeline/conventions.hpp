#pragma once

#include "convert/pipeline/step_content.hpp"
#include "wavepatch/convert/request.hpp"
#include "wavepatch/support/ranks.hpp"

// What the attributes of the CF conventions mean for a tolerance.
namespace wavepatch::convert {

/// A tolerance for all fields does not reach coordinates.
FieldOptions options_for(const FieldInfo& field, const Request& request, bool is_position);
/// Nor single numbers and lists, which are small and have units of their own.
FieldOptions options_for(const VariableInfo& variable, const Request& request);

/// A tolerance counts values and not packed numbers. So fields and variables that get one are
/// unpacked, as are all if the request keeps no packing.
void unpack_where_needed(StepContent& content, const Request& request);

/// Only the fill value is safe from a tolerance. A `missing_value` becomes the fill value if there
/// is none. If samples are marked as missing in any other way, the field loses its tolerance, and
/// the result is true. Its boxes have sources that can read them whole. Collective.
bool protect_missing_samples(const detail::Ranks& ranks, OutputField& field);

}  // namespace wavepatch::convert
