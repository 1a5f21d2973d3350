// The load-balancing paper's comparisons of distribution and of aggregation, through the writer.
#include <memory>

#include "benchmarks/experiments/bricks.hpp"
#include "benchmarks/experiments/contest.hpp"
#include "benchmarks/experiments/field_source.hpp"
#include "benchmarks/experiments/measurement.hpp"
#include "benchmarks/experiments/played_plan.hpp"
#include "benchmarks/experiments/selection.hpp"
#include "benchmarks/experiments/setting.hpp"
#include "core/format/step_metadata.hpp"
#include "wavepatch/options.hpp"
#include "wavepatch/support/file.hpp"
#include "wavepatch/support/option_names.hpp"
#include "wavepatch/support/stopwatch.hpp"

namespace wavepatch::cli::bench {
namespace {

using namespace detail;

constexpr const char* kName = "bench.wvp";

struct BalanceSetting {
  explicit BalanceSetting(Selection contenders) : only(std::move(contenders)) {}

  Selection only;
  /// As in the paper, bricks of 100^3 do not line up with patches.
  FieldSource source{100, 300};
  int fields = 1;
  bool sync = false;
  std::vector<std::int64_t> files;

  std::vector<Option> flags(std::initializer_list<std::string_view> of_writer) {
    std::vector<Option> all = source.options(of_writer);
    all.insert(all.end(), {fields_option(fields, "Copies of the field, for more load (default: 1)"),
                           sync_option(sync), only.option()});
    return all;
  }
  [[nodiscard]] Workload load(const Ranks& ranks) {
    Workload workload = source.load(ranks);
    workload.repeat_field(fields);
    return workload;
  }
  [[nodiscard]] WriteOptions write_options() const {
    WriteOptions options = source.write_options();
    options.sync = sync;
    return options;
  }
  [[nodiscard]] Figures describe(const Workload& workload,
                                 std::initializer_list<std::string_view> varied) const {
    Figures figures = source.describe(workload);
    extend(figures, describe_writer(write_options(), varied));
    return figures;
  }
};

Figures phases_of(const StepStatistics& done) {
  return {{"plan", done.seconds.plan},
          {"distribute", done.seconds.distribute},
          {"encode", done.seconds.encode},
          {"aggregate", done.seconds.aggregate},
          {"commit", done.seconds.commit}};
}

/// From the planner, which gives the same boxes the same owners as it did in the writer.
Figures rank_loads(const Workload& workload, const WriteOptions& options, int ranks) {
  std::vector<RankBox> boxes;
  for (int rank = 0; rank < ranks; ++rank) {
    const Box brick = brick_of({{}, workload.points}, workload.rank_grid, rank);
    if (!brick.empty()) boxes.push_back({brick, rank});
  }
  const PatchGrid patches({"", {.points = workload.points}, options.patch, {}}, Centering::point);
  const Coverage coverage(patches, std::move(boxes), Centering::point);
  const RankLoads loads = loads_of(coverage, play_plan(coverage, ranks, options).assignment, ranks);
  Figures figures = spread_of("model_rank_patches", loads.patches);
  extend(figures, spread_of("model_rank_samples", loads.samples));
  return figures;
}

Figures file_loads(const fs::path& dataset) {
  const fs::path step = fs::directory_iterator(dataset / "steps")->path();
  std::vector<std::uint64_t> sizes;
  while (path_exists(step / data_file_name(std::ssize(sizes)))) {
    sizes.push_back(fs::file_size(step / data_file_name(std::ssize(sizes))));
  }
  return spread_of("file_bytes", sizes);
}

Results compare_distributions(const Ranks& ranks, const RunOptions& run_options,
                              BalanceSetting& setting) {
  const Workload workload = setting.load(ranks);
  std::vector<Contender> contenders;
  for (const auto policy :
       {Distribution::greedy, Distribution::published, Distribution::balanced}) {
    if (!setting.only.has(name_of(policy))) continue;
    WriteOptions options = setting.write_options();
    options.distribution = policy;
    const auto run = [&, options](const fs::path& folder) mutable {
      Stopwatch stopwatch;
      double until_encoded = 0;
      options.progress = [&](double /*fraction*/) { until_encoded += stopwatch.lap(); };
      const StepStatistics done =
          write_once<Writer>(ranks, folder / kName, options, workload.step());
      Figures figures = phases_of(done);
      extend(figures, {{"moved_bytes", done.moved_bytes},
                       {"files", done.info.files},
                       {"stored_bytes", done.stored_bytes},
                       {"rank_seconds", of_each_rank(ranks, until_encoded)}});
      return figures;
    };
    const auto inspect = [&, options](const fs::path& folder) {
      workload.check_dataset(ranks, folder / kName);
      Figures figures;
      ranks.first_does([&] { figures = rank_loads(workload, options, ranks.size()); });
      return figures;
    };
    contenders.push_back({{{"name", name_of(policy)}}, workload.cost(options), run, inspect});
  }
  Results results =
      run_contest(ranks, run_options, setting.describe(workload, {"distribution"}), contenders);
  results.sideways = true;
  return results;
}

Results compare_aggregations(const Ranks& ranks, const RunOptions& run_options,
                             BalanceSetting& setting) {
  constexpr int kLeastSweep = 16;
  const Workload workload = setting.load(ranks);
  WriteOptions options = setting.write_options();
  const std::int64_t patches = workload.patch_count(options.patch);
  const std::vector<std::int64_t> counts =
      setting.files.empty()
          ? sweep_up_to(std::min<std::int64_t>(std::max(ranks.size(), kLeastSweep), patches))
          : setting.files;
  if (counts.back() > patches) {
    reject("--files: ", counts.back(), " is more than the grid's ", patches, " patches");
  }
  const auto inspect = [&](const fs::path& folder) {
    workload.check_dataset(ranks, folder / kName);
    Figures figures;
    ranks.first_does([&] { figures = file_loads(folder / kName); });
    return figures;
  };
  std::vector<Contender> contenders;
  for (const std::int64_t files : counts) {
    for (const auto& [name, policy] :
         {std::pair{"equal-count", Aggregation::patches}, {"balanced", Aggregation::bytes}}) {
      if (!setting.only.has(name)) continue;
      options.files = static_cast<int>(files);
      options.aggregation = policy;
      const auto run = [&, options](const fs::path& folder) {
        return phases_of(write_once<Writer>(ranks, folder / kName, options, workload.step()));
      };
      contenders.push_back(
          {{{"name", name}, {"files", files}}, workload.cost(options), run, inspect});
    }
  }
  return run_contest(ranks, run_options,
                     setting.describe(workload, {"aggregation", "requested_files"}), contenders);
}

}  // namespace

Measurement distribution_measurement() {
  const auto setting =
      std::make_shared<BalanceSetting>(Selection{"greedy", "published", "balanced"});
  std::vector<Option> options =
      setting->flags({"codec", "patch", "files", "buffer-bytes", "threads"});
  return {"distribution", "Write with greedy, published and balanced owners of shared patches",
          options, [=](const Ranks& ranks, const RunOptions& run_options) {
            return compare_distributions(ranks, run_options, *setting);
          }};
}

Measurement aggregation_measurement() {
  const auto setting = std::make_shared<BalanceSetting>(Selection{"equal-count", "balanced"});
  std::vector<Option> options =
      setting->flags({"codec", "patch", "order", "buffer-bytes", "threads"});
  options.push_back(file_counts_option(
      setting->files, "Numbers of files (default: a sweep down from the ranks, or from 16)"));
  return {"aggregation", "Write files of equal patch counts and of equal bytes, for several F",
          options, [=](const Ranks& ranks, const RunOptions& run_options) {
            return compare_aggregations(ranks, run_options, *setting);
          }};
}

}  // namespace wavepatch::cli::bench
