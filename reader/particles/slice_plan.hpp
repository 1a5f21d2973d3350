#pragma once

#include "reader/particles/conditions.hpp"

namespace wavepatch::detail {

/// What to read of one file.
struct FileSlices {
  std::size_t file = 0;
  /// By leaf; empty ones are not read.
  std::vector<Slice> slices{};
};

/// The leaves' sizes, with 0 for those whose ranges rule them out.
std::vector<std::int64_t> candidate_leaves(const StoredParticles& set, ParticleFile& file,
                                           std::span<const Condition> conditions);

/// The leaves that may hold particles of the query, and the part of each that is in its range.
/// It reads indexes, and only of files that the query reaches.
std::vector<FileSlices> plan_slices(const StoredParticles& set, const ParticleQuery& query,
                                    std::span<const Condition> conditions);

/// Appends the particles of `plan` that pass `conditions` to `particles`, whose columns say which
/// fields are read. After an Error they are as they were.
void read_slices(const StoredParticles& set, std::span<const FileSlices> plan,
                 std::span<const Condition> conditions, Particles& particles);

}  // namespace wavepatch::detail
