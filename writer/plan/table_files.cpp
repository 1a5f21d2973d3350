#include "writer/plan/table_files.hpp"

#include <algorithm>
#include <vector>

#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::detail {
namespace {

/// The largest factor goes to x.
Index3 even_rank_grid(int ranks, int dimensions) {
  std::vector<int> primes;
  for (int prime = 2; ranks > 1; ++prime) {
    for (; ranks % prime == 0; ranks /= prime) primes.push_back(prime);
  }
  Index3 grid{1, 1, 1};
  for (; !primes.empty(); primes.pop_back()) {
    *std::min_element(grid.begin(), grid.begin() + dimensions) *= primes.back();
  }
  std::ranges::sort(grid, std::greater());
  return grid;
}

}  // namespace

int choose_table_files(int wanted, std::int64_t count, std::size_t record_bytes, int ranks) {
  // An aggregator sorts a whole file in memory, so files grow only where there would be too many.
  constexpr std::int64_t kUsualBytes = 32 << 20;
  constexpr std::int64_t kMostBytes = 256 << 20;
  constexpr std::int64_t kMostUsualFiles = 4096;
  const auto needed = [&](std::int64_t bytes) {
    return (count - 1) / (bytes / static_cast<std::int64_t>(record_bytes)) + 1;
  };
  std::int64_t files = std::max(std::min(needed(kUsualBytes), kMostUsualFiles), needed(kMostBytes));
  // Every rank then writes equally many.
  if (files > ranks) files = (files + ranks - 1) / ranks * ranks;
  return static_cast<int>(std::min<std::int64_t>({wanted > 0 ? wanted : files, count, kMostFiles}));
}

Index3 aggregation_grid(const Index3& partition_factor, const std::optional<Index3>& rank_grid,
                        int ranks, int dimensions) {
  const Index3 grid = rank_grid.value_or(even_rank_grid(ranks, dimensions));
  Index3 cells{1, 1, 1};
  for (int axis = 0; axis < dimensions; ++axis) {
    cells[axis] = (grid[axis] + partition_factor[axis] - 1) / partition_factor[axis];
  }
  if (cells[0] * cells[1] * cells[2] > kMostFiles) {
    reject("an aggregation grid of ", cells, " passes the limit of ", kMostFiles, " files");
  }
  return cells;
}

}  // namespace wavepatch::detail
