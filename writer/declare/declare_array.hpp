#pragma once

#include "writer/declare/declaration.hpp"
#include "writer/step/step_work.hpp"

// A patch array's share in declaring a step. Nothing here communicates.
namespace wavepatch::detail {

/// Checks it, and returns what ranks must agree on. `mesh` is the name for messages.
Json declare_array(const std::string& mesh, const ArrayDeclaration& array);

/// Adds the array that the ranks have `declared` to `work`, with the boxes that this rank has
/// `given`, if any.
void start_array(const std::string& mesh, const Json& declared, const OutputGrid* given,
                 PartWork& work);

}  // namespace wavepatch::detail
