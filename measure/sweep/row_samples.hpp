#pragma once

#include "measure/contents/mesh.hpp"

// Parts of particle sets and unstructured meshes that are loaded.
namespace wavepatch::measure {

/// Of the particles or the points, or else of the cells' first points.
std::vector<std::array<double, 3>> places_of(const Mesh& mesh, Centering centering);

/// The particles or the cells that it has.
std::int64_t element_count(const Mesh& mesh);

/// About so many particles or cells. They lie in compact groups, since neighbours compress
/// together.
Mesh sample_of(const Mesh& mesh, std::int64_t elements);

}  // namespace wavepatch::measure
