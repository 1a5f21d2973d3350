#pragma once

#include <vector>

#include "convert/dataset/amr_selection.hpp"
#include "convert/dataset/grid_field.hpp"

// An AMR mesh as the uniform grid of one refinement, over the box around its cells.

namespace wavepatch::convert {

/// The selected fields on one grid. Those on faces or edges are averaged to the cells.
std::vector<GridField> resampled_fields(const Step& step, const AmrSelection& amr);

/// A field's own samples. If they are on faces or edges, they are the points of their grid.
GridField resampled_samples(const AmrField& field, int refinement);

/// The grid's cells, which have no values to read.
GridField cells_of(const AmrInfo& mesh, int refinement);

}  // namespace wavepatch::convert
