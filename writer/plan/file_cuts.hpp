#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "wavepatch/write_options.hpp"

namespace wavepatch::detail {

/// `wanted` is the option, where 0 leaves the choice open. No file is left without a patch.
int choose_file_count(int wanted, std::uint64_t bytes, std::int64_t patches, int ranks);

/// Cuts patches of these sizes into `files` runs; run f goes from cuts[f] to cuts[f + 1]. By bytes,
/// no other cut has a smaller largest run.
std::vector<std::int64_t> cut_into_files(std::span<const std::uint64_t> sizes, int files,
                                         Aggregation policy);

/// The same, with equally many patches in each.
std::vector<std::int64_t> cut_by_count(std::int64_t patches, int files);

/// Aggregators are spread evenly over the ranks.
inline int aggregator_of(int file, int files, int ranks) {
  return static_cast<int>(std::int64_t{file} * ranks / files);
}

}  // namespace wavepatch::detail
