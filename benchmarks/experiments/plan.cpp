// The writer's planners at any scale, in one process.
#include <memory>

#include "benchmarks/experiments/bricks.hpp"
#include "benchmarks/experiments/dry_run.hpp"
#include "benchmarks/experiments/measurement.hpp"
#include "benchmarks/experiments/options.hpp"
#include "benchmarks/experiments/setting.hpp"
#include "wavepatch/convert/progress_line.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/names.hpp"

namespace wavepatch::cli::bench {

enum class RankBoxes { bricks, shifted, faces, shifted_faces, pencils };

}  // namespace wavepatch::cli::bench

template <>
struct wavepatch::detail::Names<wavepatch::cli::bench::RankBoxes> {
  static constexpr std::array all{"bricks", "shifted", "faces", "shifted-faces", "pencils"};
};

namespace wavepatch::cli::bench {
namespace {

using namespace detail;

struct PlanSetting {
  DryRun run{.points = {4096, 4096, 4096}, .ranks = 262144, .box_of = {}};
  std::vector<RankBoxes> boxes{RankBoxes::bricks, RankBoxes::shifted, RankBoxes::faces,
                               RankBoxes::shifted_faces, RankBoxes::pencils};
  FieldOptions unused;
};

Index3 rank_grid_of(const DryRun& run, RankBoxes kind) {
  Index3 divided = run.points;
  if (kind == RankBoxes::pencils) divided[0] = 0;
  return rank_grid_for(run.ranks, divided);
}

Box box_of(const DryRun& run, RankBoxes kind, const Index3& rank_grid, int rank) {
  Box box = brick_of({{}, run.points}, rank_grid, rank);
  if (box.empty()) return box;
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t end = run.points[axis];
    if (kind == RankBoxes::shifted || kind == RankBoxes::shifted_faces) {
      const std::int64_t shift = std::min(end / rank_grid[axis], run.options.patch[axis]) * 3 / 8;
      if (box.lo[axis] > 0) box.lo[axis] += shift;
      if (box.hi[axis] < end) box.hi[axis] += shift;
    }
    if (kind == RankBoxes::faces || kind == RankBoxes::shifted_faces) {
      if (box.hi[axis] < end) ++box.hi[axis];
    }
  }
  return box;
}

Results compare_plans(const RunOptions& run_options, const PlanSetting& setting) {
  DryRun run = setting.run;
  check_grid({"", {.points = run.points}, run.options.patch, {}});
  Results results{.setting = {{"ranks", run.ranks},
                              {"runs", run_options.runs},
                              {"size", run.points},

                              {"fields", run.fields}},
                  .sideways = true};
  extend(results.setting, describe_writer(run.options, {"buffer_bytes", "threads", "sync"}));
  convert::ProgressLine progress("Planning", true, false);
  for (const RankBoxes kind : setting.boxes) {
    progress.show(static_cast<double>(results.rows.size()) /
                  static_cast<double>(setting.boxes.size()));
    const Index3 rank_grid = rank_grid_of(run, kind);
    run.box_of = [&](int rank) { return box_of(run, kind, rank_grid, rank); };
    Figures& row =
        results.rows.emplace_back(Figures{{"name", name_of(kind)}, {"rank_grid", rank_grid}});
    extend(row, measure_plan(run, run_options.runs));
  }
  return results;
}

}  // namespace

Measurement plan_measurement() {
  constexpr std::int64_t kMostRanks = 1 << 22;
  constexpr std::int64_t kLongestEdge = 1 << 20;
  const auto setting = std::make_shared<PlanSetting>();
  std::vector<Option> options{
      {"--ranks", "N", "Ranks to plan for (default: 262144)",
       [=](const std::string& text) {
         setting->run.ranks = static_cast<int>(parse_count(text, kMostRanks));
       }},
      {"--size", "N|X,Y,Z", "Points of the grid (default: 4096)",
       [=](const std::string& text) { setting->run.points = parse_edges(text, kLongestEdge); }},
      fields_option(setting->run.fields, "Fields of float32 (default: 1)"),
      {"--boxes", "KIND,...", concat("The ranks' boxes: ", choices<RankBoxes>(), " (default: all)"),
       [=](const std::string& text) {
         setting->boxes = parse_list(text, [](auto name) { return parse_enum<RankBoxes>(name); });
       }}};
  for (const char* name : {"patch", "files", "order", "distribution", "aggregation"}) {
    options.push_back(writer_option(name, setting->run.options, setting->unused));
  }
  return {"plan", "Run the writer's planners for any number of ranks, without MPI or files",
          options, [=](const Ranks& ranks, const RunOptions& run_options) {
            Results results;
            ranks.first_does([&] { results = compare_plans(run_options, *setting); });
            return results;
          }};
}

}  // namespace wavepatch::cli::bench
