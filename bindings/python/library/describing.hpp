#pragma once

#include "bindings/python/library/call.hpp"
#include "wavepatch/output_step.hpp"

// What the calls that describe meshes of all kinds share.
namespace wavepatch::python {

FieldOptions field_options(const Call& call);
/// The array is [z, y, x, component], and starts at the x, y, z of `first`.
OutputBox box_of(const Index3& first, const Array& array, Type type);

}  // namespace wavepatch::python
