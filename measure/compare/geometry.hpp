#pragma once

#include "measure/compare/mesh_pairs.hpp"

namespace wavepatch::measure {

/// For meshes without rows: reports where their samples lie differently. Returns whether they have
/// the same ones, so that their values can be compared.
bool compare_geometry(const MeshPair& pair, Findings& findings);

/// Reports the first pair of fields that have other sizes, and returns whether there is none.
bool compare_sizes(const MeshPair& pair, Findings& findings);

/// Whether these are the places of the points or of the cells along one of the grid's axes.
bool is_axis_of(const Geometry& grid, const std::vector<double>& places);

}  // namespace wavepatch::measure
