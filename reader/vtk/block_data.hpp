#pragma once

#include <vtkDataSet.h>
#include <vtkSmartPointer.h>

#include <array>
#include <span>

#include "wavepatch/support/measuring.hpp"
#include "wavepatch/view.hpp"

// A session's blocks as VTK's data sets, which share their arrays.
namespace wavepatch::vtkio {

using Meshes = std::vector<vtkSmartPointer<vtkDataSet>>;

/// Image data or a rectilinear grid with its extent in the level's indices, or poly data with a
/// vertex for each point.
Meshes measured_meshes(const ViewSession& session, std::span<const view::Block> blocks,
                       bool rectilinear);

/// The same, but marked as depending on the view and with the ranges of the whole fields.
Meshes picture_meshes(const ViewSession& session, std::span<const view::Block> blocks,
                      bool rectilinear);

/// An unstructured grid.
vtkSmartPointer<vtkDataSet> seam_mesh(const ViewSession& session, const view::Seams& seams);
/// One cell around the grid, without arrays.
vtkSmartPointer<vtkDataSet> outline_mesh(const GridInfo& grid);

/// `output` is partitioned, or else there is at most one mesh.
void set_meshes(vtkDataObject* output, const Meshes& meshes, double time, bool rectilinear);

}  // namespace wavepatch::vtkio
