#pragma once

#include "wavepatch/repair.hpp"
#include "writer/repair/repair_plan.hpp"

namespace wavepatch::detail {

/// What Repair does, with the plan that it has followed.
RepairPlan repair_dataset(const fs::path& dataset, const RepairOptions& options = {});

}  // namespace wavepatch::detail
