#pragma once

#include "bindings/python/library/call.hpp"
#include "wavepatch/output_step.hpp"

// What the calls that describe meshes of all kinds share.
namespace wavepatch::python {

FieldOptions field_options(const Call& call);
/// The array is [z, y, x, component], and starts at the x, y, z of `first`.
OutputBox box_of(const Index3& first, const Array& array, Type type);
/// Adds the field that the call describes, with its boxes.
void add_boxes(const Call& call, OutputGrid& grid);
/// The call's array is [row, component].
OutputTableField field_of_rows(const Call& call);

}  // namespace wavepatch::python
