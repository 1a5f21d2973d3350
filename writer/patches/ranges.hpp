#pragma once

#include "core/codec/extremes.hpp"
#include "writer/ranks/ranks.hpp"
#include "writer/step/step_work.hpp"

// Value ranges over all ranks. Collective.
namespace wavepatch::detail {

void include_all_ranks(const Ranks& ranks, std::vector<Interval>& ranges);
void include_all_ranks(const Ranks& ranks, std::vector<Extremes>& extremes);

/// The absolute tolerance of a component with this valid range. It is added to the `recorded`
/// bound.
double resolve(double tolerance, double relative_tolerance, const Interval& range,
               double& recorded);

/// Before encoding: sets each field's absolute tolerances. Relative ones cost a pass over the data,
/// and so do hidden samples.
void resolve_tolerances(const Ranks& ranks, StepWork& work);

/// After encoding: records each field's ranges, flattens the patches that they allow to be
/// constant, and records its size.
void finish_fields(const Ranks& ranks, StepWork& work);

}  // namespace wavepatch::detail
