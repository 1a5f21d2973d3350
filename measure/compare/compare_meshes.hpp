#pragma once

#include "measure/compare/mesh_pairs.hpp"

namespace wavepatch::measure {

/// Compares the meshes themselves, and their fields. `progress` gets the fraction done.
void compare_meshes(const MeshPair& pair, Findings& findings,
                    const std::function<void(double)>& progress);

/// Notes those that differ, or that only one side has. `what` is such as "global attributes".
void compare_attributes(const Both<const Attributes*>& attributes, const std::string& what,
                        Findings& findings);

}  // namespace wavepatch::measure
