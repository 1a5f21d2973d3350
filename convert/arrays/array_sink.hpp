#pragma once

#include "convert/dataset/grid_field.hpp"
#include "convert/pipeline/file_format.hpp"
#include "writer/files/shared_files.hpp"

namespace wavepatch::convert {

/// A packed array in one of the shared files.
struct SampleTarget {
  int file = 0;
  std::uint64_t offset = 0;
  /// In the level's indices. It spans whole rows of what is written, unless that is a single row.
  Box samples;
};

/// Reads this rank's share of a level's samples inside `box`, and writes them to their targets.
/// Collective.
void write_samples(const detail::Ranks& ranks, const GridField& field, const Box& box, int level,
                   detail::SharedFiles& files, const std::vector<SampleTarget>& targets,
                   const std::function<void(double)>& progress);

/// Writes the selected field of a dataset to a raw or .npy file, which appears only once it is
/// whole. The ranks share the work, in bounded memory. Collective.
Summary write_array_file(const Job& job, InputSource& source);

}  // namespace wavepatch::convert
