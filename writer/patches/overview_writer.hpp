#pragma once

#include "wavepatch/support/ranks.hpp"
#include "writer/files/step_files.hpp"
#include "writer/step/step_work.hpp"

namespace wavepatch::detail {

/// If the part has many files, writes its overview and records it in rank 0's
/// metadata. Collective. Returns its size on rank 0.
std::uint64_t write_overview(const Ranks& ranks, PartWork& work, StepFiles& output);

// Its parts that need no MPI.

/// The finest level of a field's overview, if a step with so many files has one.
std::optional<int> overview_level(const PartWork& work, const FieldWork& field);
/// Starts a patch in what rank 0 gathers. Its samples follow, by level and component.
void put_patch_box(Bytes& gathered, const Box& box);
Bytes assemble_overview(const PartWork& work, const FieldWork& field, int first_level,
                        ByteSpan gathered);

}  // namespace wavepatch::detail
