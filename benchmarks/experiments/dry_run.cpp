#include "benchmarks/experiments/dry_run.hpp"

#include <ctime>
#include <numeric>
#include <random>
#include <utility>

#include "benchmarks/experiments/bricks.hpp"
#include "benchmarks/experiments/played_plan.hpp"
#include "core/format/json.hpp"
#include "core/format/manifest.hpp"
#include "core/format/step_log.hpp"
#include "writer/patches/file_plan.hpp"
#include "writer/patches/overview_writer.hpp"
#include "writer/plan/curve_cuts.hpp"
#include "writer/plan/file_cuts.hpp"
#include "writer/plan/homes.hpp"

namespace wavepatch::cli::bench {
namespace {

using namespace detail;

/// Of the processor, so that other programs on a login node count for less.
double seconds_of(const std::function<void()>& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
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
                            std::span<const std::uint64_t> sizes,
                            std::span<const std::int32_t> owners, int ranks) {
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

/// Cuts the curve into files as the writer does, and times the part that each rank repeats.
Figures cut_files(const DryRun& run, std::span<const std::uint64_t> sizes, PartWork& work) {
  const auto patches = std::ssize(sizes);
  std::vector<PlacedSize> placed;
  for (const std::uint64_t size : sizes) placed.push_back({std::ssize(placed), size});
  WriteOptions options = run.options;
  options.files =
      choose_file_count(options.files, std::reduce(sizes.begin(), sizes.end()), patches, run.ranks);
  const std::vector<std::int64_t> cuts = cut_curve(Ranks(), std::move(placed), patches, options);
  const double seconds = seconds_of([&] {
    FilePlan plan(*work.part);
    plan.adopt(cuts, *work.part);
    static_cast<void>(plan.items_of(work, 0));
  });
  // The sums over all ranks: three words for each file, and one for each file or each patch.
  const std::int64_t words =
      3 * options.files + (patches > Homes::kMostPatchesWithout ? options.files : patches);
  return {{"step_seconds", seconds}, {"model_step_summed_bytes", words * sizeof(std::uint64_t)}};
}

Figures count_loads(const DryRun& run, const Coverage& coverage, const Assignment& assignment) {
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

}  // namespace

Figures measure_plan(const DryRun& run, int runs) {
  PartWork work = work_of(run);
  const PatchGrid patches = work.patches(work.fields[0]);
  std::optional<Coverage> coverage;
  PlayedPlan plan;
  const double plan_seconds = seconds_of([&] {
    plan = play_plan(coverage.emplace(patches, boxes_of(run), Centering::point), run.ranks,
                     run.options);
  });
  const std::vector<std::int32_t> curve = curve_order(patches.counts(), run.options.order);
  const std::vector<std::uint64_t> by_patch = modelled_sizes(patches, run.fields);
  std::vector<std::uint64_t> sizes(curve.size());
  std::ranges::transform(curve, sizes.begin(), [&](std::int32_t patch) { return by_patch[patch]; });

  std::vector<Figures> steps;
  std::vector<std::uint64_t> file_sizes;
  while (std::ssize(steps) < runs) {
    work.part->files.clear();
    file_sizes.clear();
    Figures& step = steps.emplace_back(cut_files(run, sizes, work));
    for (FileRecord& file : work.part->files) {
      const auto first = sizes.begin() + file.runs[0].first;
      file_sizes.push_back(file.size = std::reduce(first, first + file.runs[0].count));
    }
    extend(step, finish_on_first_rank(work));
  }

  Figures figures{{"plan_seconds", plan_seconds / (plan.is_at_homes ? run.ranks : 1)},
                  {"model_plan_bytes_max", plan.most_bytes_received}};
  extend(figures, medians_of(steps));
  figures.emplace_back("model_files", file_sizes.size());
  extend(figures, spread_of("model_file_bytes", file_sizes));
  extend(figures, aggregation_traffic(work, curve, sizes, plan.assignment.owners, run.ranks));
  extend(figures, count_loads(run, *coverage, plan.assignment));
  return figures;
}

}  // namespace wavepatch::cli::bench
