// Records how a dataset's compressed bytes lie in space, from its indexes alone.
#include <cmath>
#include <memory>
#include <numeric>

#include "benchmarks/experiments/bricks.hpp"
#include "benchmarks/experiments/measurement.hpp"
#include "benchmarks/experiments/options.hpp"
#include "benchmarks/experiments/setting.hpp"
#include "reader/catalogue/catalogue.hpp"
#include "reader/step/stored_step.hpp"
#include "wavepatch/reader.hpp"

namespace wavepatch::cli::bench {
namespace {

using namespace detail;

struct SizesSetting {
  DatasetChoice dataset;
  std::optional<Index3> rank_grid;
};

int grid_number(const Step& step, const DatasetChoice& choice) {
  const std::vector<GridInfo>& grids = step.info().grids;
  const std::string name =
      choice.field.empty() ? choice.grid : step.field(choice.field, choice.grid).grid().name;
  if (name.empty() && grids.size() == 1) return 0;
  const auto found = std::ranges::find(grids, name, &GridInfo::name);
  if (found == grids.end()) {
    reject("--grid must name one of the grids of step ", step.info().step, ": ", list_names(grids));
  }
  return static_cast<int>(found - grids.begin());
}

/// By patch, from the files that fall to this rank.
std::vector<std::uint64_t> patch_sizes(const Ranks& ranks, const StoredStep& step, int grid,
                                       const std::string& field_name) {
  const GridInfo& info = step.own()->part().arrays[grid].grid;
  const PatchMap& map = step.own()->patch_map(grid);
  std::vector<std::uint64_t> sizes(PatchGrid(info, Centering::point).count());
  for (const PatchMap::Place& place : map.runs()) {
    if (place.file % ranks.size() != ranks.rank()) continue;
    for (int field = 0; field < std::ssize(info.fields); ++field) {
      if (!field_name.empty() && info.fields[field].name != field_name) continue;
      for (const auto* level :
           StoredField(step.own(), grid, field).places(place.file, *place.run, 0)) {
        for (std::int64_t i = 0; i < place.run->count; ++i) {
          sizes[map.patch_at(place.run->first + i)] += (*level)[i].size;
        }
      }
    }
  }
  return sizes;
}

/// A patch's bytes go to the ranks by their shares of its points.
std::vector<double> rank_sizes(const PatchGrid& patches, std::span<const std::uint64_t> sizes,
                               const Index3& rank_grid) {
  std::vector<double> bytes;
  for (std::int64_t rank = 0; rank < volume(rank_grid); ++rank) {
    const Box brick = brick_of(patches.extent(), rank_grid, rank);
    double sum = 0;
    for (const std::int64_t patch : patches.patches_in(brick)) {
      const Box box = patches.box(patch);
      sum += static_cast<double>(sizes[patch]) *
             static_cast<double>(box.intersection(brick).volume()) /
             static_cast<double>(box.volume());
    }
    bytes.push_back(std::round(sum));
  }
  return bytes;
}

Results record_sizes(const Ranks& ranks, const SizesSetting& setting) {
  constexpr std::int64_t kMostByDefault = 8;
  const DatasetChoice& choice = setting.dataset;
  if (choice.path.empty()) reject("give the --dataset whose sizes are to be recorded");
  // A simulation may still be adding steps, so rank 0 says which is the last.
  std::string number;
  ranks.first_does([&] {
    number = concat(choice.step ? *choice.step : Dataset(choice.path).last_step().info().step);
  });
  ranks.broadcast(number);
  GridInfo grid;
  std::vector<std::uint64_t> sizes;
  ranks.all_do([&] {
    const Step step = Dataset(choice.path).step(parse_value<std::int64_t>(number));
    const int chosen = grid_number(step, choice);
    grid = step.info().grids[chosen];
    const auto context = std::make_shared<ReadContext>(choice.path, ReadOptions());
    const auto record = read_catalogue(context->storage.source()).log.find(step.info().step);
    if (!record || record->token != step.token()) {
      fail(ErrorKind::stale, "a writer has replaced step ", number);
    }
    sizes = patch_sizes(ranks, StoredStep(context, *record), chosen, choice.field);
  });
  ranks.sum(sizes);

  const PatchGrid patches(grid, Centering::point);
  Index3 rank_grid = patches.counts();
  for (std::int64_t& count : rank_grid) count = std::min(count, kMostByDefault);
  rank_grid = setting.rank_grid.value_or(rank_grid);
  if (!patches.extent().contains({{}, rank_grid})) {
    reject("--rank-grid: ", rank_grid, " is more than the grid's ", grid.geometry.points,
           " points");
  }
  Figures row{{"name", "sizes"},
              {"stored_bytes", std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0})}};
  extend(row, spread_of("rank_bytes", rank_sizes(patches, sizes, rank_grid)));
  Figures described{describe_dataset(choice.path), {"grid", grid.name}};
  if (!choice.field.empty()) described.emplace_back("field", choice.field);
  extend(described, {{"step", parse_value<std::int64_t>(number)},
                     {"size", grid.geometry.points},
                     {"patch", grid.patch},
                     {"rank_grid", rank_grid}});
  return {described, {row}};
}

}  // namespace

Measurement sizes_measurement() {
  constexpr std::int64_t kLongestEdge = 128;
  const auto setting = std::make_shared<SizesSetting>();
  std::vector<Option> options = dataset_options(setting->dataset, "The dataset (required)",
                                                "Which of its fields (default: all of the grid)");
  options.push_back(
      {"--rank-grid", "N|X,Y,Z",
       "Ranks along each axis; must be those of the real run, since it sets a rank's load "
       "(default: a guess, the patches up to 8)",
       [=](const std::string& text) { setting->rank_grid = parse_edges(text, kLongestEdge); }});
  return {"sizes", "Record each rank's compressed bytes in a dataset, for `pipelines`", options,
          [=](const Ranks& ranks, const RunOptions& /*run_options*/) {
            return record_sizes(ranks, *setting);
          }};
}

}  // namespace wavepatch::cli::bench
