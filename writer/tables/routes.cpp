#include "writer/tables/routes.hpp"

#include "wavepatch/support/interruption.hpp"
#include "wavepatch/support/limits.hpp"
#include "writer/plan/table_files.hpp"
#include "writer/step/reductions.hpp"
#include "writer/tables/positions.hpp"
#include "writer/tables/records.hpp"

namespace wavepatch::detail {
namespace {

/// The standard deviation of a file's count is then 1.1%.
constexpr std::int64_t kSamplePerFile = 8192;
constexpr double kFileSlack = 0.01;

SpaceTree split_evenly(const Ranks& ranks, const TableWork& work, std::int64_t count, int files) {
  if (files == 1) return SpaceTree(1);
  std::vector<SamplePoint> sample;
  ranks.all_do([&] {
    Random random(ranks.rank());
    const std::int64_t every = std::max<std::int64_t>(count / (kSamplePerFile * files), 1);
    sample = sample_positions(work, work.segments, every, random);
  });
  return split_by_count(sample, files, kFileSlack,
                        {[&](std::span<std::uint64_t> values) { ranks.sum(values); },
                         [&](std::span<double> values) { ranks.max(values); }});
}

SpaceTree lay_aggregation_grid(const Ranks& ranks, const TableWork& work, const Index3& cells) {
  std::vector<Interval> occupied(3, {0, 0});
  ranks.all_do([&] {
    for (int axis = 0; axis < work.dimensions; ++axis) occupied[axis] = scan_column(work, axis);
  });
  include_all_ranks(ranks, occupied);
  return SpaceTree::regular({occupied[0], occupied[1], occupied[2]}, cells);
}

/// Fills in this rank's part of a file for each cell.
void sort_into_cells(const TableWork& work, const SpaceTree& tree, Routes& routes) {
  routes.files.resize(tree.cells());
  auto* indices = routes.indices.reserve<std::uint16_t>(work.local_count());
  std::vector<std::int32_t> cells(Segment::kLongest);
  std::vector<std::int32_t> places(tree.cells());
  std::vector<std::int32_t> used;
  for (const Segment& segment : work.segments) {
    check_interruption();
    locate_rows(work, segment, tree, cells.data());
    for (std::int64_t i = 0; i < segment.count; ++i) {
      if (places[cells[i]]++ == 0) used.push_back(cells[i]);
    }
    std::int32_t start = 0;
    for (const std::int32_t cell : used) {
      const std::int32_t size = std::exchange(places[cell], start);
      routes.files[cell].own.push_back({&segment, {indices + start, indices + start + size}});
      routes.files[cell].own_count += size;
      start += size;
    }
    for (std::int64_t i = 0; i < segment.count; ++i) indices[places[cells[i]]++] = i;
    for (; !used.empty(); used.pop_back()) places[used.back()] = 0;
    indices += segment.count;
  }
}

}  // namespace

Routes route_rows(const Ranks& ranks, const TableWork& work, std::int64_t count,
                  const WriteOptions& options) {
  const SpaceTree tree =
      options.partition_factor
          ? lay_aggregation_grid(ranks, work,
                                 aggregation_grid(*options.partition_factor, options.rank_grid,
                                                  ranks.size(), work.dimensions))
          : split_evenly(ranks, work, count,
                         choose_table_files(options.files, count, work.record_bytes, ranks.size()));
  Routes routes;
  std::vector<std::uint64_t> totals;
  ranks.all_do([&] {
    in_context([&] { return concat("on rank ", ranks.rank()); },
               [&] { sort_into_cells(work, tree, routes); });
    for (const Routes::File& file : routes.files) {
      totals.push_back(file.own_count);
      totals.push_back(file.own_count > 0 ? 1 : 0);
    }
  });
  ranks.sum(totals);
  auto total = totals.begin();
  for (Routes::File& file : routes.files) {
    file.count = static_cast<std::int64_t>(*total++);
    file.senders = static_cast<int>(*total++);
    if (file.count > kMostRowsPerFile) {
      reject("one file would get ", file.count, ' ', work.nouns.row, "s, and the limit is ",
             kMostRowsPerFile, "; use more files");
    }
  }
  std::erase_if(routes.files, [](const Routes::File& file) { return file.count == 0; });
  return routes;
}

}  // namespace wavepatch::detail
