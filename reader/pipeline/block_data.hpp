#pragma once

#include <span>

#include "wavepatch/pipeline/data_set.hpp"

// A session's blocks as VTK's data sets, which share their arrays.
namespace wavepatch::vtkio {

/// Grids with their extents in the level's indices, cells, or poly data with a vertex for each
/// particle. `type` is that of the output, or of its partitions.
DataSets measured_meshes(const ViewSession& session, std::span<const view::Block> blocks,
                         DataType type);

/// The same, but marked as depending on the view and with the ranges of the whole fields.
DataSets picture_meshes(const ViewSession& session, std::span<const view::Block> blocks,
                        DataType type);

/// An unstructured grid.
DataSet seam_mesh(const ViewSession& session, const view::Seams& seams);
/// One cell that is this box, without arrays. It is unstructured, since ParaView 6 would outline a
/// grid by the whole extent of the representation's input before it.
DataSet outline_mesh(const view::Hull& bounds);

}  // namespace wavepatch::vtkio
