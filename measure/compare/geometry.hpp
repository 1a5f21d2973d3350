#pragma once

#include "measure/compare/mesh_pairs.hpp"

namespace wavepatch::measure {

/// For meshes without rows: reports where their samples lie differently. Returns whether they have
/// the same ones, so that their values can be compared.
bool compare_geometry(const MeshPair& pair, Findings& findings);

}  // namespace wavepatch::measure
