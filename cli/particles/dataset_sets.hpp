#pragma once

#include "cli/formats/dataset_source.hpp"

namespace wavepatch::cli {

/// Gives `source` the step's particle sets that go with these grids, or with none.
void add_particle_sets(const Step& step, const std::vector<GridSelection>& grids,
                       const Arguments& arguments, Source& source);

}  // namespace wavepatch::cli
