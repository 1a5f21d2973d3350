#pragma once

#include "measure/contents/samples.hpp"

// The axes of labelled arrays belong together by their names.
namespace wavepatch::measure {

/// Whether the two have a dimension in different places.
bool are_reordered(const FieldInfo& first, const FieldInfo& second);

/// With its axes in the order that `like` has. It points into `field`. Nothing if they have other
/// dimensions, or if more than three, the components or texts would have to move.
std::optional<Samples> in_order_of(const Samples& field, const FieldInfo& like);

/// Such as "(y, x)".
std::string describe_dimensions(const FieldInfo& field);

}  // namespace wavepatch::measure
