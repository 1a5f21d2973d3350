#pragma once

#include "writer/ranks.hpp"
#include "writer/step_work.hpp"

// Value ranges over all ranks. Collective.
namespace wavepatch::detail {

/// Collective.
void include_all_ranks(const Ranks& ranks, std::vector<Interval>& ranges);

/// The absolute tolerance of a component with this range. It is added to the `recorded` bound.
double resolve(double tolerance, double relative_tolerance, const Interval& range,
               double& recorded);

/// Before encoding: sets each field's absolute tolerances. Relative ones cost a pass over the data.
void resolve_tolerances(const Ranks& ranks, StepWork& work);

/// After encoding: records each field's ranges and size in the metadata.
void summarise_fields(const Ranks& ranks, StepWork& work);

}  // namespace wavepatch::detail
