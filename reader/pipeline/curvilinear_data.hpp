#pragma once

#include <functional>

#include "wavepatch/pipeline/data_set.hpp"

// The blocks of a curvilinear mesh's session as VTK's data sets.
namespace wavepatch::vtkio {

/// With its extent in the level's indices.
DataSet structured_grid(const ViewSession& session, const view::Block& block);

/// Their cells that are not hidden and lie at the places, or anywhere, as one unstructured grid.
/// `check_bytes` gets the size beforehand, and may throw.
DataSet curvilinear_cells(const ViewSession& session, std::span<const view::Block> blocks,
                          const std::optional<view::Places>& places,
                          const std::function<void(double)>& check_bytes);

}  // namespace wavepatch::vtkio
