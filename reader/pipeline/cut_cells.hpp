#pragma once

#include <functional>
#include <span>

#include "wavepatch/pipeline/data_set.hpp"

namespace wavepatch::vtkio {

/// The cells of a grid's measured blocks that lie at the places, as one unstructured grid. Its
/// slice is one surface, as the whole grid's is, where that of the blocks would repeat points.
/// `check_bytes` gets the size beforehand, and may throw.
DataSet cells_at(const ViewSession& session, std::span<const view::Block> blocks,
                 const view::Places& places, const std::function<void(double)>& check_bytes);

}  // namespace wavepatch::vtkio
