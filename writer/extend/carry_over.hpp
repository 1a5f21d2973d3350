#pragma once

#include "wavepatch/support/ranks.hpp"
#include "writer/extend/written_step.hpp"
#include "writer/files/step_files.hpp"

// A committed step's files never change. So adding to a step writes it again, with the stored
// bytes of what it had, under the rules of Writer::add_to_last_step(). Collective.
namespace wavepatch::detail {

/// Puts the earlier attributes, patch arrays and fields in front of those of `work`, which are
/// encoded. The fields of a mesh join the earlier mesh that has the same description.
void carry_over_arrays(const Ranks& ranks, const WrittenStep& earlier, StepWork& work);

/// Copies the earlier meshes that have tables behind those of `work`, which are written.
void carry_over_tables(const Ranks& ranks, const WrittenStep& earlier, StepWork& work,
                       std::int64_t buffer_bytes);

/// The same for the meshes that have chunk lists.
void carry_over_chunks(const Ranks& ranks, const WrittenStep& earlier, StepWork& work,
                       std::int64_t buffer_bytes);

}  // namespace wavepatch::detail
