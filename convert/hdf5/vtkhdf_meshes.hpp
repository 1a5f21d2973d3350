#pragma once

#include "convert/dataset/amr_selection.hpp"
#include "convert/dataset/mesh_selection.hpp"
#include "convert/dataset/particle_selection.hpp"
#include "convert/hdf5/vtkhdf_file.hpp"

// Each kind of mesh as VTKHDF has it. These read no samples, and throw if it cannot hold the mesh.
namespace wavepatch::convert {

/// An image, a rectilinear grid or a structured one.
VtkHdfMesh vtkhdf_grid(const GridSelection& grid, bool is_series);
VtkHdfMesh vtkhdf_amr(const AmrSelection& amr, const Request& request, bool is_series);
/// An unstructured grid or poly data. A large mesh has several partitions.
VtkHdfMesh vtkhdf_cells(const CellSelection& cells, const Request& request, bool is_series);
/// An unstructured grid of vertices, which more readers know than poly data.
VtkHdfMesh vtkhdf_particles(const ParticleSelection& set, const Request& request, bool is_series);

}  // namespace wavepatch::convert
