#pragma once

#include "convert/dataset/grid_selection.hpp"
#include "convert/pipeline/file_format.hpp"
#include "convert/pipeline/step_content.hpp"

namespace wavepatch::convert {

/// Gives `source` the step's particle sets that go with these grids and its AMR meshes, or with
/// none.
void add_particle_sets(const Step& step, const std::vector<GridSelection>& grids, const Job& job,
                       StepContent& source);

}  // namespace wavepatch::convert
