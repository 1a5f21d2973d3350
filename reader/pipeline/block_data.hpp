#pragma once

#include <span>

#include "wavepatch/pipeline/data_set.hpp"

// A session's blocks as VTK's data sets, which share their arrays.
namespace wavepatch::vtkio {

/// VTK's numbers for them.
enum CellType : std::uint8_t {
  kVertex = 1,
  kLine = 3,
  kTriangle = 5,
  kPixel = 8,
  kTetrahedron = 10,
  kVoxel = 11,
  kPyramid = 14,
};

/// Image data or a rectilinear grid with its extent in the level's indices, or poly data with a
/// vertex for each point. `type` is that of the output, or of its partitions.
DataSets measured_meshes(const ViewSession& session, std::span<const view::Block> blocks,
                         DataType type);

/// The same, but marked as depending on the view and with the ranges of the whole fields.
DataSets picture_meshes(const ViewSession& session, std::span<const view::Block> blocks,
                        bool rectilinear);

/// An unstructured grid.
DataSet seam_mesh(const ViewSession& session, const view::Seams& seams);
/// One cell around the grid, without arrays. It is unstructured, since ParaView 6 would outline a
/// grid by the whole extent of the representation's input before it.
DataSet outline_mesh(const Geometry& grid);

}  // namespace wavepatch::vtkio
