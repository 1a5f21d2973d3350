#pragma once

#include "cli/arguments.hpp"
#include "cli/progress.hpp"
#include "wavepatch/field.hpp"
#include "writer/files/shared_files.hpp"

namespace wavepatch::cli {

/// A packed array in one of the shared files.
struct SampleTarget {
  int file = 0;
  std::uint64_t offset = 0;
  /// In the level's indices. It spans whole rows of what is written, unless that is a single row.
  Box samples;
};

/// Reads this rank's share of a level's samples inside `box`, and writes them to their targets.
/// Collective.
void write_samples(const detail::Ranks& ranks, const Field& field, const Box& box, int level,
                   detail::SharedFiles& files, const std::vector<SampleTarget>& targets,
                   const std::function<void(double)>& progress);

/// Writes a level's samples inside `box` to the output, a raw or .npy file, which appears only once
/// it is whole. The ranks share the work, in bounded memory. Collective.
void write_array_file(const detail::Ranks& ranks, const Field& field, const Box& box,
                      const Arguments& arguments, Progress& progress);

}  // namespace wavepatch::cli
