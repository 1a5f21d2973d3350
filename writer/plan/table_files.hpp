#pragma once

#include <cstdint>
#include <optional>

#include "wavepatch/box.hpp"

// How many files a table gets.
namespace wavepatch::detail {

/// For the split by count. `wanted` is the option, where 0 leaves the choice open.
int choose_table_files(int wanted, std::int64_t count, std::size_t record_bytes, int ranks);

/// The cells per axis of the aggregation grid. Throws if they pass the limit on files.
Index3 aggregation_grid(const Index3& partition_factor, const std::optional<Index3>& rank_grid,
                        int ranks, int dimensions);

}  // namespace wavepatch::detail
