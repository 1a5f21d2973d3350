// The load-balancing paper's micro-benchmark: five ways to write buffers of uneven size.
#include <cmath>
#include <memory>
#include <numeric>

#include "benchmarks/experiments/bricks.hpp"
#include "benchmarks/experiments/byte_stream.hpp"
#include "benchmarks/experiments/contest.hpp"
#include "benchmarks/experiments/measurement.hpp"
#include "benchmarks/experiments/options.hpp"
#include "benchmarks/experiments/selection.hpp"
#include "benchmarks/experiments/shared_file.hpp"
#include "benchmarks/experiments/size_grid.hpp"
#include "wavepatch/mpi.hpp"
#include "wavepatch/support/file.hpp"
#include "wavepatch/support/patch_size.hpp"
#include "writer/mpi/status.hpp"
#include "writer/plan/file_cuts.hpp"

namespace wavepatch::cli::bench {
namespace {

using namespace detail;
using Sizes = std::vector<std::uint64_t>;

/// Aggregation may cut a rank's buffer into so many equal parts.
constexpr std::int64_t kPatchesPerRank = 8;
constexpr std::int64_t kMostRankBytes = INT32_MAX;

struct PipelinesSetting {
  Selection only{"file-per-process", "collective", "group-collective", "equal-count", "balanced"};
  std::string sizes;
  std::optional<std::int64_t> mean_bytes;
  std::vector<std::int64_t> files;
  WriteOptions write{.patch = detail::kUsualPatch};
  FieldOptions unused;
};

SizeGrid sizes_of_a_jet() {
  SizeGrid grid{{8, 8, 8}, {}};
  for_each_index({{}, grid.counts}, [&](const Index3& at) {
    grid.bytes.push_back(0.05 + turbulence_in(grid.counts, at));
  });
  return grid;
}

Sizes sizes_by_rank(const PipelinesSetting& setting, int ranks, Index3& rank_grid) {
  constexpr std::int64_t kJetMeanBytes = 8 << 20;
  const bool recorded = !setting.sizes.empty();
  const SizeGrid small = recorded ? read_size_grid(setting.sizes) : sizes_of_a_jet();
  rank_grid = rank_grid_for(ranks, small.counts);
  const std::vector<double> bytes = small.interpolated(rank_grid).bytes;
  const double mean = std::accumulate(bytes.begin(), bytes.end(), 0.0) / ranks;
  if (mean == 0) reject("the size grid gives the ranks nothing to write");
  const double scale = recorded && !setting.mean_bytes
                           ? 1
                           : static_cast<double>(setting.mean_bytes.value_or(kJetMeanBytes)) / mean;
  Sizes sizes;
  for (const double size : bytes) {
    if (!(size * scale <= kMostRankBytes)) {
      reject("a rank would have ", byte_size(size * scale), ", and MPI-IO takes under 2 GiB; give ",
             "a smaller --rank-bytes");
    }
    sizes.push_back(std::llround(size * scale));
  }
  return sizes;
}

/// As in the writer, the ranks learn each other's patch sizes, and all cut alike. Collective.
ByteStream::Cuts cut_patches(const Ranks& ranks, std::uint64_t own_size, int files,
                             Aggregation policy) {
  Sizes sizes(ranks.size() * kPatchesPerRank);
  for (std::int64_t i = 0; i < kPatchesPerRank; ++i) {
    sizes[ranks.rank() * kPatchesPerRank + i] = (own_size + i) / kPatchesPerRank;
  }
  ranks.sum(sizes);
  const std::vector<std::int64_t> runs = cut_into_files(sizes, files, policy);
  ByteStream::Cuts cuts{0};
  for (int file = 0; file < files; ++file) {
    cuts.push_back(
        std::accumulate(sizes.begin() + runs[file], sizes.begin() + runs[file + 1], cuts.back()));
  }
  return cuts;
}

/// The fewest files with which balanced aggregation is within 5% of its best, and any doubts.
Figures recommend_files(std::vector<Figures> sweep, int ranks, int runs) {
  std::erase_if(
      sweep, [](const Figures& row) { return std::get<std::string>(row[0].value) != "balanced"; });
  if (sweep.empty()) return {};
  const auto files = [](const Figures& row) { return static_cast<int>(number_in(row, "files")); };
  const auto seconds = [](const Figures& row) { return number_in(row, "seconds"); };
  const Figures& best = *std::ranges::min_element(sweep, {}, seconds);
  const auto is_near = [&](const Figures& row) { return seconds(row) <= 1.05 * seconds(best); };
  const Figures& chosen = *std::ranges::find_if(sweep, is_near);

  // No sweep goes below one file, or above one a rank.
  const bool at_an_end = (&chosen == &sweep.front() && files(chosen) > 1) ||
                         (&best == &sweep.back() && files(best) < ranks);
  const auto overlaps = [&](const Figures& row) {
    return !is_near(row) && number_in(row, "fastest") <= number_in(chosen, "slowest");
  };
  const bool noisy = sweep.size() > 1 && (runs == 1 || std::ranges::any_of(sweep, overlaps));
  Figures conclusion{{"recommended_files", files(chosen)}};
  if (at_an_end || noisy) {
    conclusion.emplace_back(
        "warning",
        concat(at_an_end ? "the best is at an end of the sweep: widen --files" : "",
               at_an_end && noisy ? "; " : "", noisy ? "the lead may be noise: raise --runs" : ""));
  }
  return conclusion;
}

Results compare_pipelines(const Ranks& ranks, const RunOptions& run_options,
                          const PipelinesSetting& setting) {
  MPI_Comm all = communicator_for_mpi_io(ranks);
  const std::vector<std::int64_t> counts =
      setting.files.empty() ? sweep_up_to(ranks.size()) : setting.files;
  if (counts.back() > ranks.size()) {
    reject("--files: ", counts.back(), " is more than the ", ranks.size(), " ranks");
  }
  Sizes sizes(ranks.size());
  Index3 rank_grid{};
  ranks.first_does([&] { sizes = sizes_by_rank(setting, ranks.size(), rank_grid); });
  ranks.sum(sizes);
  const std::uint64_t total = std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0});
  const ByteStream stream(ranks, sizes, setting.write.sync);

  std::vector<Contender> contenders;
  const auto add = [&](const char* name, const ByteStream::Cuts& cuts, const auto& write) {
    if (!setting.only.has(name)) return;
    Sizes file_sizes(cuts.size());
    std::adjacent_difference(cuts.begin(), cuts.end(), file_sizes.begin());
    file_sizes.erase(file_sizes.begin());
    contenders.push_back({{{"name", name}, {"files", file_sizes.size()}},
                          {total, std::ssize(file_sizes)},
                          [write](const fs::path& folder) {
                            write(folder);
                            return Figures();
                          },
                          [&, cuts, file_sizes](const fs::path& folder) {
                            stream.check(folder, cuts);
                            return spread_of("file_bytes", file_sizes);
                          }});
  };
  add("file-per-process", stream.cuts_between_ranks(ranks.size()),
      [&](const fs::path& folder) { stream.write_file_per_process(folder); });
  add("collective", stream.cuts_between_ranks(1),
      [&](const fs::path& folder) { stream.write_collectively(folder, 1, all); });
  const auto window = std::min<std::int64_t>(setting.write.buffer_bytes / 2, 1 << 30);
  std::vector<MPI_Comm> groups;
  for (const std::int64_t count : counts) {
    const auto files = static_cast<int>(count);
    check_mpi(MPI_Comm_split(all, stream.group_of_rank(files), 0, &groups.emplace_back()));
    add("group-collective", stream.cuts_between_ranks(files),
        [&, files, group = groups.back()](const fs::path& folder) {
          stream.write_collectively(folder, files, group);
        });
    const auto cut = [&, files](Aggregation policy) {
      return cut_patches(ranks, sizes[ranks.rank()], files, policy);
    };
    // Counting patches takes no sum of their sizes, so only balancing pays for one in each run.
    const ByteStream::Cuts by_count = cut(Aggregation::patches);
    add("equal-count", by_count, [&, by_count](const fs::path& folder) {
      stream.write_aggregated(folder, by_count, window);
    });
    add("balanced", cut(Aggregation::bytes), [&, cut](const fs::path& folder) {
      stream.write_aggregated(folder, cut(Aggregation::bytes), window);
    });
  }

  Figures described{{"data", setting.sizes.empty() ? "jet" : "recorded"},
                    {"rank_grid", rank_grid},
                    {"total_bytes", total},
                    {"buffer_bytes", setting.write.buffer_bytes},
                    {"sync", setting.write.sync ? "on" : "off"}};
  if (!setting.sizes.empty()) described.emplace_back("sizes", setting.sizes);
  extend(described, spread_of("rank_bytes", sizes));
  Results results = run_contest(ranks, run_options, described, contenders);
  for (MPI_Comm& group : groups) MPI_Comm_free(&group);
  for (Figures& row : results.rows) {
    row.emplace_back("bytes_per_second", static_cast<double>(total) / number_in(row, "seconds"));
  }
  results.conclusion = {
      {"default_files", choose_file_count(0, total, ranks.size() * kPatchesPerRank, ranks.size())}};
  extend(results.conclusion, recommend_files(results.rows, ranks.size(), run_options.runs));
  return results;
}

}  // namespace

Measurement pipelines_measurement() {
  const auto setting = std::make_shared<PipelinesSetting>();
  return {
      "pipelines",
      "Write buffers of uneven size in five ways, and recommend a number of files",
      {{"--sizes", "FILE", "The JSON of `bench sizes` (default: a synthetic jet)",
        [=](const std::string& path) {
          if (path.empty()) reject("the name is empty");
          setting->sizes = path;
        }},
       {"--rank-bytes", "N", "Mean bytes of a rank (default: as recorded, or 8388608)",
        [=](const std::string& text) { setting->mean_bytes = parse_count(text, kMostRankBytes); }},
       file_counts_option(setting->files,
                          "Numbers of files (default: a sweep down from the ranks)"),
       writer_option("buffer-bytes", setting->write, setting->unused),
       sync_option(setting->write.sync),
       setting->only.option()},
      [=](const Ranks& ranks, const RunOptions& run_options) {
        return compare_pipelines(ranks, run_options, *setting);
      }};
}

}  // namespace wavepatch::cli::bench
