#pragma once

#include <span>

#include "wavepatch/pipeline/data_set.hpp"

// The blocks of an AMR mesh as VTK's images.

namespace wavepatch::vtkio {

/// With its extent in the indices of its refinement or level.
DataSet amr_image(const ViewSession& session, const view::Block& block);

/// For a vtkOverlappingAMR, of all boxes that were measured.
DataSets amr_blocks(const ViewSession& session, std::span<const view::Block> blocks);

/// One cell for each box, without arrays.
DataSets box_outlines(const AmrInfo& mesh);

/// Per axis, of the box around refinement 0 at the mesh's last refinement.
Index3 finest_points(const AmrInfo& mesh);

}  // namespace wavepatch::vtkio
