#include "benchmarks/experiments/dry_run.hpp"

#include <ctime>
#include <fstream>
#include <numeric>
#include <random>
#include <utility>

#include "benchmarks/experiments/bricks.hpp"
#include "core/format/manifest.hpp"
#include "core/format/step_log.hpp"
#include "writer/patches/file_plan.hpp"
#include "writer/patches/overview_writer.hpp"
#include "writer/plan/file_cuts.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#include "core/format/json.hpp"
#endif

namespace wavepatch::cli::bench {
namespace {

using namespace detail;

/// Of the processor, so that other programs on a login node count for less.
double seconds_of(const std::function<void()>& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

/// Where Linux does not allow this, the peak is that of all runs so far.
void forget_peak_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
  std::ofstream("/proc/self/clear_refs") << 5;
}

/// Of the whole process, on Linux.
Figures peak_memory() {
  std::ifstream status("/proc/self/status");
  double kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:" && status >> kibibytes) return {{"peak_memory_bytes", 1024 * kibibytes}};
  }
  return {};
}

PartWork work_of(const DryRun& run) {
  PartWork work;
  work.part->order = run.options.order;
  GridInfo& grid =
      work.part->arrays
          .emplace_back(PatchArray{{"", {.points = run.points}, run.options.patch, {}}})
          .grid;
  for (int i = 0; i < run.fields; ++i) {
    FieldInfo& field = grid.fields.emplace_back();
    field.name = concat("field ", i);
    field.tolerance = {1e-3};
    field.range = {{0, 1}};
    work.fields.emplace_back().field = i;
  }
  work.part->arrays[0].base_level = choose_base_level(grid);
  work.part->arrays[0].overviews.resize(run.fields);
  return work;
}

std::vector<RankBox> boxes_of(const DryRun& run) {
  std::vector<RankBox> boxes;
  for (int rank = 0; rank < run.ranks; ++rank) {
    if (const Box box = run.box_of(rank); !box.empty()) boxes.push_back({box, rank});
  }
  return boxes;
}

/// By patch. A jet's calm parts compress to a hundredth, and its core to a quarter.
std::vector<std::uint64_t> modelled_sizes(const PatchGrid& patches, int fields) {
  std::vector<std::uint64_t> sizes;
  for_each_index({{}, patches.counts()}, [&](const Index3& at) {
    const auto raw = static_cast<double>(patches.box(patches.number(at)).volume() * sizeof(float));
    sizes.push_back(fields * static_cast<std::uint64_t>(
                                 1 + raw * (0.01 + 0.24 * turbulence_in(patches.counts(), at))));
  });
  return sizes;
}

/// What rank 0 gathers for an overview. Random bits make it as large as it can be.
Bytes overview_samples(const GridInfo& grid, int first_level) {
  const PatchGrid patches(grid, Centering::point);
  std::mt19937 random(0);
  Bytes gathered;
  for (std::int64_t patch = 0; patch < patches.count(); ++patch) {
    put_patch_box(gathered, patches.box(patch));
    for (int level = first_level; level <= grid.max_level(); ++level) {
      for (std::int64_t i = patches.box(patch).at_level(level).volume(); i > 0; --i) {
        put(gathered, static_cast<std::uint32_t>(random()));
      }
    }
  }
  return gathered;
}

/// Rank 0's part in every step, and what a reader needs of it to show one field.
Figures finish_on_first_rank(PartWork& work) {
  const std::optional<int> level = overview_level(work, work.fields[0]);
  const Bytes gathered = level ? overview_samples(work.grid(work.fields[0]), *level) : Bytes();
  std::uint64_t overview_bytes = 0;
  std::uint64_t metadata_bytes = 0;
  const double seconds = seconds_of([&] {
    for (const FieldWork& field : work.fields) {
      if (!level) break;
      overview_bytes = assemble_overview(work, field, *level, gathered).size();
      work.part->arrays[0].overviews[field.field] = {*level, field.field * overview_bytes,
                                                     overview_bytes, 0};
    }
    metadata_bytes =
        serialise(StepMetadata{.meshes = {{"", kGridKind, {}, std::make_shared<Json>(), {0}}},
                               .own = work.part})
            .size();
  });
  metadata_bytes += serialise(Manifest{0, 1, {}}).size() + kLogLineSize;
  // The manifest, the log and step.json; then the overview, or else every data file.
  const std::size_t files = 3 + (level ? 1 : work.part->files.size());
  if (!level) {
    // Each patch's coarsest chunk, as if it did not compress, and its entry in the index.
    constexpr std::size_t kEntryBytes = 8;
    const PatchGrid patches = work.patches(work.fields[0]);
    overview_bytes =
        patches.count() * kEntryBytes +
        patches.extent().at_level(work.base_level(work.fields[0])).volume() * sizeof(float);
  }
  return {{"step_seconds_rank_0", seconds},
          {"model_overview_gathered_bytes", gathered.size() * work.fields.size()},
          {"model_picture_files", files},
          {"model_picture_bytes", metadata_bytes + overview_bytes}};
}

/// What reaches the aggregators from other ranks. `sizes` is along the curve.
Figures aggregation_traffic(const PartWork& work, std::span<const std::int32_t> curve,
                            std::span<const std::uint64_t> sizes, int ranks) {
  const std::vector<std::int32_t>& owners = work.fields[0].plan->assignment.owners;
  const auto files = static_cast<int>(work.part->files.size());
  std::vector<int> last_file(ranks, -1);
  std::vector<std::int64_t> senders(files);
  std::uint64_t bytes = 0;
  for (int file = 0; file < files; ++file) {
    const Run& run = work.part->files[file].runs[0];
    for (std::int64_t i = run.first; i < run.first + run.count; ++i) {
      const std::int32_t owner = owners[curve[i]];
      if (owner == aggregator_of(file, files, ranks)) continue;
      bytes += sizes[i];
      if (std::exchange(last_file[owner], file) != file) ++senders[file];
    }
  }
  return {{"model_aggregated_bytes", bytes},
          {"model_file_senders", std::accumulate(senders.begin(), senders.end(), std::int64_t{0})},
          {"model_file_senders_max", std::ranges::max(senders)}};
}

}  // namespace

Figures measure_plan(const DryRun& run) {
  forget_peak_memory();
  PartWork work = work_of(run);
  const PatchGrid patches = work.patches(work.fields[0]);
  std::vector<RankBox> boxes = boxes_of(run);
  const std::size_t gathered_bytes =
      boxes.size() * sizeof(RankBox) + run.ranks * sizeof(std::uint64_t);
  const std::int32_t rank = boxes[boxes.size() / 2].rank;
  FilePlan file_plan;
  const double plan_seconds = seconds_of([&] {
    const Coverage coverage(patches, std::move(boxes), Centering::point);
    const auto plan = std::make_shared<RankPlan>(plan_for_rank(
        coverage, assign_patches(coverage, run.ranks, run.options.distribution), rank));
    for (FieldWork& field : work.fields) field.plan = plan;
    static_cast<void>(file_plan.own_sizes(work));  // The first step also lays out the curve.
  });

  const std::vector<std::uint64_t> by_patch = modelled_sizes(patches, run.fields);
  std::vector<std::uint64_t> sizes;
  for (const std::int32_t patch : file_plan.curve(0)) sizes.push_back(by_patch[patch]);
  const double step_seconds = seconds_of([&] {
    static_cast<void>(file_plan.own_sizes(work));
    file_plan.cut_by(sizes, run.ranks, run.options, *work.part);
    static_cast<void>(file_plan.items_of(work, 0));
  });
  std::vector<std::uint64_t> file_sizes;
  for (FileRecord& file : work.part->files) {
    const auto first = sizes.begin() + file.runs[0].first;
    file.size = std::accumulate(first, first + file.runs[0].count, std::uint64_t{0});
    file_sizes.push_back(file.size);
  }
  // The sums over all ranks: a word for each patch, and three for each file.
  const std::size_t summed_bytes = (sizes.size() + 3 * file_sizes.size()) * sizeof(std::uint64_t);

  const Figures first_rank = finish_on_first_rank(work);
  Figures figures{{"plan_seconds", plan_seconds}, {"step_seconds", step_seconds}, first_rank[0]};
  extend(figures, peak_memory());
  extend(figures, {{"model_plan_gathered_bytes", gathered_bytes},
                   {"model_step_summed_bytes", summed_bytes}});
  extend(figures, {first_rank.begin() + 1, first_rank.end()});
  figures.emplace_back("model_files", file_sizes.size());
  extend(figures, spread_of("model_file_bytes", file_sizes));
  extend(figures, aggregation_traffic(work, file_plan.curve(0), sizes, run.ranks));
  return figures;
}

Figures count_loads(const DryRun& run) {
  const PartWork work = work_of(run);
  const Coverage coverage(work.patches(work.fields[0]), boxes_of(run), Centering::point);
  const Assignment assignment = assign_patches(coverage, run.ranks, run.options.distribution);
  const RankLoads loads = loads_of(coverage, assignment, run.ranks);
  const std::vector<std::int64_t>& messages = loads.messages_received;
  const auto moved = static_cast<double>(assignment.moved_samples);
  Figures figures = spread_of("model_rank_patches", loads.patches);
  extend(figures, spread_of("model_rank_samples", loads.samples));
  std::erase_if(figures, [](const Figure& figure) {
    return std::holds_alternative<Figure::List>(figure.value);  // They would take megabytes.
  });
  extend(figures, {{"model_moved_bytes", moved * sizeof(float) * run.fields},
                   {"model_moved_fraction", moved / static_cast<double>(volume(run.points))},
                   {"model_messages", run.fields * std::accumulate(messages.begin(), messages.end(),
                                                                   std::int64_t{0})},
                   {"model_rank_messages_max", run.fields * std::ranges::max(messages)}});
  return figures;
}

}  // namespace wavepatch::cli::bench
