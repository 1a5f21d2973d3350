#include "writer/plan/file_cuts.hpp"

#include <algorithm>
#include <numeric>

namespace wavepatch::detail {
namespace {

using Sums = std::vector<std::uint64_t>;

/// The first of the sums up to `end` that is `least` or more. It looks near `end` first, since
/// many files make short runs.
std::int64_t first_from(const Sums& sums, std::int64_t end, std::uint64_t least) {
  std::int64_t reach = 1;
  while (reach < end && sums[end - reach] >= least) reach *= 2;
  const auto first = sums.begin() + std::max<std::int64_t>(end - reach, 0);
  return std::lower_bound(first, sums.begin() + end, least) - sums.begin();
}

/// For each file, the earliest start from which the remaining files hold the rest within `limit`.
std::vector<std::int64_t> earliest_starts(const Sums& sums, int files, std::uint64_t limit) {
  std::vector<std::int64_t> starts(files + 1, std::ssize(sums) - 1);
  for (int file = files - 1; file >= 0; --file) {
    const std::uint64_t end = sums[starts[file + 1]];
    starts[file] = first_from(sums, starts[file + 1], end - std::min(end, limit));
  }
  return starts;
}

std::uint64_t smallest_limit(const Sums& sums, int files, std::uint64_t largest_patch) {
  std::uint64_t low = std::max(largest_patch, sums.back() / files);
  std::uint64_t high = sums.back() / files + largest_patch;
  while (low < high) {
    const std::uint64_t middle = low + (high - low) / 2;
    if (earliest_starts(sums, files, middle)[0] == 0) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

}  // namespace

int choose_file_count(int wanted, std::uint64_t bytes, std::int64_t patches, int ranks) {
  // Enough to keep a disk streaming, and few enough files for a metadata server.
  constexpr std::uint64_t kBytesPerFile = 32 << 20;
  constexpr int kMostByDefault = 4096;
  const auto by_size = static_cast<int>(
      std::clamp<std::uint64_t>(bytes / kBytesPerFile, 1, std::min(ranks, kMostByDefault)));
  return static_cast<int>(std::min<std::int64_t>(wanted > 0 ? wanted : by_size, patches));
}

std::vector<std::int64_t> cut_by_count(std::int64_t patches, int files) {
  std::vector<std::int64_t> cuts(files + 1);
  for (int file = 1; file <= files; ++file) cuts[file] = patches * file / files;
  return cuts;
}

std::vector<std::int64_t> cut_into_files(std::span<const std::uint64_t> sizes, int files,
                                         Aggregation policy) {
  const std::int64_t patches = std::ssize(sizes);
  std::vector<std::int64_t> cuts(files + 1);
  if (files == 0) return cuts;
  if (policy == Aggregation::patches) return cut_by_count(patches, files);

  Sums sums(patches + 1);
  std::partial_sum(sizes.begin(), sizes.end(), sums.begin() + 1);
  const std::uint64_t limit =
      smallest_limit(sums, files, *std::max_element(sizes.begin(), sizes.end()));
  const std::vector<std::int64_t> earliest = earliest_starts(sums, files, limit);
  const auto last_within = [&](std::uint64_t sum) -> std::int64_t {
    return std::upper_bound(sums.begin(), sums.end(), sum) - sums.begin() - 1;
  };
  // Many cuts meet the limit; take the ones that also keep the smaller files even.
  for (int file = 1; file <= files; ++file) {
    const std::uint64_t start = sums[cuts[file - 1]];
    const std::int64_t even = last_within(start + (sums.back() - start) / (files - file + 1));
    cuts[file] = std::min({std::max({even, earliest[file], cuts[file - 1] + 1}),
                           last_within(start + limit), patches - (files - file)});
  }
  return cuts;
}

}  // namespace wavepatch::detail
