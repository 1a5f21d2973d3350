#pragma once

#include "wavepatch/convert/request.hpp"
#include "wavepatch/reader.hpp"

// What a step has besides its meshes, as the field data of VTK's XML files.
namespace wavepatch::convert {

/// The elements for its time, its attributes and the variables that the request takes. Throws for
/// one of those that is too large, unless an extraction takes just what fits.
std::string step_value_elements(const Step& step, const Request& request);

/// With only those of the named fields that are on meshes. Throws if that leaves none of them.
Request request_for_meshes(const StepInfo& step, const Request& request);

}  // namespace wavepatch::convert
