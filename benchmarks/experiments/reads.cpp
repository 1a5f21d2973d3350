// The read patterns of the EDO paper, and its model of concurrency.
#include <cmath>
#include <memory>

#include "benchmarks/experiments/bricks.hpp"
#include "benchmarks/experiments/contest.hpp"
#include "benchmarks/experiments/field_source.hpp"
#include "benchmarks/experiments/measurement.hpp"
#include "benchmarks/experiments/page_cache.hpp"
#include "benchmarks/experiments/selection.hpp"
#include "benchmarks/experiments/setting.hpp"
#include "core/geometry/curve.hpp"
#include "wavepatch/reader.hpp"
#include "wavepatch/support/file.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/names.hpp"

namespace wavepatch::cli::bench {
namespace {

using namespace detail;

constexpr int kCopies = 3;
constexpr int kCoarseLevel = 3;

struct ReadsSetting {
  FieldSource source{64, 256};
  std::vector<Order> orders{Order::hilbert, Order::morton, Order::row};
  std::vector<Layout> layouts{Layout::level, Layout::patch};
  std::vector<std::int64_t> patches{32, 64, 128};
  std::vector<std::int64_t> targets{128};
  bool cold = true;
  Selection only{"whole", "coarse", "subvolume", "plane-x", "plane-y", "plane-z", "fields"};
};

struct ReadPattern {
  const char* name;
  Box box;
  /// For a plane, the axis that it lies across.
  std::optional<int> axis{};
  int level = 0;
  int fields = 1;
};

Box plane_of(Box box, int axis, std::int64_t index) {
  box.lo[axis] = index;
  box.hi[axis] = index + 1;
  return box;
}

std::vector<ReadPattern> patterns_of(const GridInfo& grid) {
  const Box whole{{}, grid.geometry.points};
  Box centre;
  for (int axis = 0; axis < 3; ++axis) {
    centre.lo[axis] = whole.hi[axis] / 4;
    centre.hi[axis] = centre.lo[axis] + (whole.hi[axis] + 1) / 2;
  }
  const auto plane = [&](int axis) { return plane_of(whole, axis, whole.hi[axis] / 2); };
  return {{"whole", whole},
          {"coarse", whole, {}, std::min(kCoarseLevel, grid.max_level())},
          {"subvolume", centre},
          {"plane-x", plane(0), 0},
          {"plane-y", plane(1), 1},
          {"plane-z", plane(2), 2},
          {"fields", plane(0), 0, 0, kCopies}};
}

/// The storage targets that a pattern touches in one field if the i-th patch along the curve is on
/// target i mod `targets`. For a plane, the mean over all layers of patches on its axis.
double concurrency(const GridInfo& grid, const std::vector<std::int32_t>& curve,
                   const ReadPattern& pattern, std::int64_t targets) {
  const PatchGrid patches(grid, Centering::point);
  const std::int64_t layers = pattern.axis ? patches.counts()[*pattern.axis] : 1;
  std::vector<bool> touched(layers * targets);
  for (std::int64_t i = 0; i < std::ssize(curve); ++i) {
    if (!pattern.axis && patches.box(curve[i]).intersection(pattern.box).empty()) continue;
    const std::int64_t layer = pattern.axis ? patches.position(curve[i])[*pattern.axis] : 0;
    touched[layer * targets + i % targets] = true;
  }
  return static_cast<double>(std::count(touched.begin(), touched.end(), true)) /
         static_cast<double>(layers);
}

/// Each rank opens the dataset and reads its part of the pattern.
Figures read_once(const Ranks& ranks, const fs::path& path, const Workload& workload,
                  const ReadPattern& pattern, int threads) {
  const Box mine =
      brick_of(pattern.box, rank_grid_for(ranks.size(), pattern.box.size()), ranks.rank());
  const WorkloadField& first = workload.fields[0];
  Bytes samples;
  ranks.all_do([&] {
    samples.resize(mine.at_level(pattern.level).volume() * first.options.components *
                   size_of(first.type));
  });
  ReadStatistics done;
  Figures figures = timed(ranks, [&] {
    ranks.all_do([&] {
      if (samples.empty()) return;
      const Dataset dataset(path.string(), {.threads = threads});
      const Step step = dataset.last_step();
      const Region region{mine, pattern.level, samples.data()};
      for (int i = 0; i < pattern.fields; ++i)
        step.field(workload.fields[i].name).read({&region, 1});
      done = dataset.statistics();
    });
    return Figures();
  });
  std::array counts{done.bytes_read, done.reads, done.files_opened};
  ranks.sum(counts);
  extend(figures, {{"bytes_read", counts[0]}, {"reads", counts[1]}, {"files_opened", counts[2]}});
  return figures;
}

/// The workload in one order, layout and patch size.
struct StoredVariant {
  fs::path path;
  StepStatistics written;
  std::vector<ReadPattern> patterns;
  /// By pattern.
  std::vector<std::vector<Figures>> runs;

  [[nodiscard]] Figures labels(const std::string& prefix) const {
    return {{prefix + "order", name_of(written.info.order)},
            {prefix + "layout", name_of(written.info.layout)},
            {prefix + "patch", written.info.grids[0].patch[0]}};
  }
  [[nodiscard]] Figures row_labels(std::size_t pattern) const {
    Figures figures{{"name", patterns[pattern].name}};
    extend(figures, labels(""));
    return figures;
  }
};

/// All variants are on the disk at once.
WriteCost cost_of_variants(const ReadsSetting& setting, const Workload& workload) {
  const std::int64_t each = std::ssize(setting.orders) * std::ssize(setting.layouts);
  WriteOptions options = setting.source.write_options();
  WriteCost total;
  for (const std::int64_t patch : setting.patches) {
    options.patch = {patch, patch, patch};
    const WriteCost cost = workload.cost(options);
    total.bytes += each * cost.bytes;
    total.files += each * cost.files;
  }
  return total;
}

std::vector<StoredVariant> write_variants(const Ranks& ranks, const ReadsSetting& setting,
                                          const Workload& workload, const fs::path& folder) {
  std::vector<StoredVariant> variants;
  WriteOptions options = setting.source.write_options();
  options.sync = setting.cold;
  for (const std::int64_t patch : setting.patches) {
    options.patch = {patch, patch, patch};
    for (const Order order : setting.orders) {
      options.order = order;
      for (const Layout layout : setting.layouts) {
        options.layout = layout;
        StoredVariant& variant = variants.emplace_back();
        variant.path = folder / concat(variants.size(), ".wvp");
        variant.written = write_once<Writer>(ranks, variant.path, options, workload.step());
        variant.patterns = patterns_of(variant.written.info.grids[0]);
        std::erase_if(variant.patterns,
                      [&](const ReadPattern& one) { return !setting.only.has(one.name); });
        variant.runs.resize(variant.patterns.size());
        workload.check_dataset(ranks, variant.path);
      }
    }
  }
  return variants;
}

/// Concludes with the variant whose patterns have the least geometric mean of seconds.
void summarise(const std::vector<StoredVariant>& variants, const ReadsSetting& setting,
               Results& results) {
  double least = HUGE_VAL;
  for (const StoredVariant& variant : variants) {
    const StepInfo& step = variant.written.info;
    const std::vector<std::int32_t> curve =
        curve_order(PatchGrid(step.grids[0], Centering::point).counts(), step.order);
    double logarithms = 0;
    for (std::size_t i = 0; i < variant.patterns.size(); ++i) {
      Figures& row = results.rows.emplace_back(variant.row_labels(i));
      extend(row, medians_of(variant.runs[i]));
      extend(row, {{"files", step.files}, {"stored_bytes", variant.written.stored_bytes}});
      for (const std::int64_t targets : setting.targets) {
        row.emplace_back(concat(kModelled, "targets_of_", targets),
                         concurrency(step.grids[0], curve, variant.patterns[i], targets));
      }
      logarithms += std::log(number_in(row, "seconds"));
    }
    if (logarithms < least) results.conclusion = variant.labels("fastest_");
    least = std::min(least, logarithms);
  }
}

Results compare_reads(const Ranks& ranks, const RunOptions& run_options, ReadsSetting& setting) {
  Workload workload = setting.source.load(ranks);
  workload.repeat_field(kCopies);
  const WriteCost cost = cost_of_variants(setting, workload);
  announce_cost(ranks, cost, cost.bytes);
  const ScratchFolder folder(ranks, run_options.directory);
  std::vector<StoredVariant> variants = write_variants(ranks, setting, workload, folder.path());
  const bool drops = setting.cold && is_first_on_node(ranks);
  TurnLog log(ranks, run_options,
              run_options.runs * std::ssize(variants) * std::ssize(variants[0].patterns));
  // The variants take turns, so that a change in the machine's load meets all of them.
  for (int run = 0; run < run_options.runs; ++run) {
    for (std::size_t i = 0; i < variants[0].patterns.size(); ++i) {
      for (StoredVariant& variant : variants) {
        ranks.all_do([&] {
          if (drops) drop_from_cache(variant.path);
        });
        variant.runs[i].push_back(read_once(ranks, variant.path, workload, variant.patterns[i],
                                            setting.source.write_options().threads));
        log.finished(variant.row_labels(i), variant.runs[i].back());
      }
    }
  }
  folder.remove_files(ranks);
  Results results{describe_runs(ranks, run_options)};
  extend(results.setting, setting.source.describe(workload));
  extend(results.setting,
         describe_writer(setting.source.write_options(), {"patch", "order", "layout", "sync"}));
  results.setting.emplace_back("cold", setting.cold ? "on" : "off");
  ranks.first_does([&] { summarise(variants, setting, results); });
  return results;
}

std::int64_t parse_patch_edge(std::string_view text) {
  const auto edge = parse_value<std::int64_t>(text);
  check_patch({edge, edge, edge});
  return edge;
}

}  // namespace

Measurement reads_measurement() {
  constexpr std::int64_t kMostTargets = 1 << 16;
  const auto setting = std::make_shared<ReadsSetting>();
  const auto list = [](auto& values, auto parse) {
    return [&values, parse](const std::string& text) { values = parse_list(text, parse); };
  };
  std::vector<Option> options = setting->source.options({"codec", "files", "threads"});
  options.insert(
      options.end(),
      {{"--order", "ORDER,...", "Of hilbert, morton and row (default: all)",
        list(setting->orders, [](auto name) { return parse_enum<Order>(name); })},
       {"--layout", "LAYOUT,...", "Of level and patch (default: both)",
        list(setting->layouts, [](auto name) { return parse_enum<Layout>(name); })},
       {"--patches", "N,N,...", "Edges of cubic patches (default: 32,64,128)",
        list(setting->patches, parse_patch_edge)},
       {"--targets", "S,S,...", "Storage targets, for the model of concurrency (default: 128)",
        list(setting->targets, [](auto text) { return parse_count(text, kMostTargets); })},
       {"--cold", "on|off", "Drop the files from the page cache before each read (default: on)",
        [=](const std::string& text) { setting->cold = parse_switch(text); }},
       setting->only.option()});
  return {"reads", "Read a field, a subvolume and planes, for each order, layout and patch size",
          options, [=](const Ranks& ranks, const RunOptions& run_options) {
            return compare_reads(ranks, run_options, *setting);
          }};
}

}  // namespace wavepatch::cli::bench
