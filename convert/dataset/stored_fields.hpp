#pragma once

#include "convert/dataset/grid_selection.hpp"
#include "convert/pipeline/step_content.hpp"

namespace wavepatch::convert {

/// Fills in `content.stored`, for the fields of `step` whose chunks a copy can use. `grids` are the
/// selections of its grids and blocks.
void add_stored_fields(const Step& step, const std::vector<GridSelection>& grids,
                       const Request& request, StepContent& content);

}  // namespace wavepatch::convert
