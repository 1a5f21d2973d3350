#pragma once

#include "writer/extend/written_step.hpp"
#include "writer/files/step_files.hpp"
#include "writer/ranks/ranks.hpp"

// A committed step's files never change. So adding to a step writes it again, with the stored
// bytes of what it had, under the rules of Writer::add_to_last_step(). Collective.
namespace wavepatch::detail {

/// Puts the earlier attributes, grids and fields in front of those of `work`, which are encoded.
void carry_over_grids(const Ranks& ranks, const WrittenStep& earlier, StepWork& work);

/// Copies the earlier particle sets behind those of `step`, which are written.
void carry_over_particles(const Ranks& ranks, const WrittenStep& earlier, StepMetadata& step,
                          StepFiles& output, std::int64_t buffer_bytes);

}  // namespace wavepatch::detail
