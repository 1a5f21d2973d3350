#pragma once

#include "catalyst/implementation/conduit.hpp"
#include "wavepatch/adapt/input.hpp"

namespace wavepatch::in_situ {

/// Adds a value or array as an attribute. A node with children gives one for each, as NAME/CHILD.
void add_field_data(Node node, const std::string& block, const std::string& name,
                    adapt::Input& input);

/// Adds what is under `state/fields` of a call, a channel, a mesh or a domain.
void collect_field_data(Node owner, const std::string& block, adapt::Input& input);

}  // namespace wavepatch::in_situ
