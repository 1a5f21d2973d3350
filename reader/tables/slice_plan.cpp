#include "reader/tables/slice_plan.hpp"

#include <numeric>

#include "wavepatch/support/parallel.hpp"

namespace wavepatch::detail {
namespace {

bool may_hold(const TableFileInfo& file, const FieldInfo& position,
              std::span<const Condition> conditions) {
  return std::ranges::all_of(conditions, [&](const Condition& condition) {
    return condition.field > 0 || condition.component == position.components ||
           file.box[condition.component].meets(condition.rounded());
  });
}

/// Of a file: its rows in the query's range, and those that fall to this part.
struct FileShare {
  Slice range;
  Slice part;
};

void plan_file(const StoredTable& table, const FileShare& share,
               std::span<const Condition> conditions, FileSlices& plan) {
  TableFile& file = table.file(plan.file);
  const std::vector<std::int64_t> candidates = candidate_leaves(table, file, conditions);
  const std::vector<std::int64_t> firsts = share_out(share.range.first, file.layout().leaves);
  const std::vector<std::int64_t> ends = share_out(share.range.end, file.layout().leaves);
  // The candidates are stretched over the file, and each goes to the part that has its middle.
  const std::uint64_t all = std::reduce(candidates.begin(), candidates.end());
  const std::uint64_t count = table.info().files[plan.file].count;
  std::uint64_t before = 0;
  plan.slices.resize(candidates.size());
  for (std::size_t leaf = 0; leaf < candidates.size(); before += candidates[leaf++]) {
    if (candidates[leaf] == 0) continue;
    const auto middle = static_cast<std::int64_t>((before + candidates[leaf] / 2) * count / all);
    if (middle >= share.part.first && middle < share.part.end) {
      plan.slices[leaf] = {firsts[leaf], ends[leaf]};
    }
  }
}

}  // namespace

std::vector<std::int64_t> candidate_leaves(const StoredTable& table, TableFile& file,
                                           std::span<const Condition> conditions) {
  std::vector<std::int64_t> sizes = file.layout().leaves;
  for (const Condition& condition : conditions) {
    const std::vector<Interval>& ranges = file.ranges(condition.field);
    const int each = ranges_per_patch(table.info().fields[condition.field].components);
    // A scalar has no range of its magnitude.
    if (condition.component == each) continue;
    const Interval wanted = condition.rounded();
    for (std::size_t leaf = 0; leaf < sizes.size(); ++leaf) {
      if (!ranges[leaf * each + condition.component].meets(wanted)) sizes[leaf] = 0;
    }
  }
  return sizes;
}

std::vector<FileSlices> plan_slices(const StoredTable& table, const TableQuery& query,
                                    std::span<const Condition> conditions) {
  const std::vector<TableFileInfo>& files = table.info().files;
  std::vector<std::int64_t> counts;
  std::vector<std::int64_t> candidates;
  for (const TableFileInfo& file : files) {
    counts.push_back(file.count);
    candidates.push_back(may_hold(file, table.info().fields[0], conditions) ? file.count : 0);
  }
  const std::vector<std::int64_t> firsts = share_out(query.range.first, counts);
  const std::vector<std::int64_t> ends = share_out(query.range.end, counts);
  const std::int64_t all = std::reduce(candidates.begin(), candidates.end());
  const auto start_of = [&](std::int64_t part) {
    return all / query.parts * part + all % query.parts * part / query.parts;
  };

  std::vector<FileSlices> plan;
  std::vector<FileShare> shares;
  std::int64_t before = 0;
  for (std::size_t file = 0; file < files.size(); before += candidates[file++]) {
    const Slice part{std::max<std::int64_t>(start_of(query.part) - before, 0),
                     std::min(start_of(query.part + 1) - before, candidates[file])};
    if (part.count() <= 0 || firsts[file] == ends[file]) continue;
    plan.push_back({file});
    shares.push_back({{firsts[file], ends[file]}, part});
  }
  parallel_for(plan.size(), table.threads(), [&](std::size_t i, int /*worker*/) {
    plan_file(table, shares[i], conditions, plan[i]);
  });
  return plan;
}

std::vector<FileSlices> plan_overview(const StoredTable& table, const Slice& rows) {
  FileSlices plan{table.table().overview_number()};
  std::int64_t start = 0;
  for (const std::int64_t size : table.file(plan.file).layout().leaves) {
    plan.slices.push_back({std::clamp<std::int64_t>(rows.first - start, 0, size),
                           std::clamp<std::int64_t>(rows.end - start, 0, size)});
    start += size;
  }
  return {plan};
}

}  // namespace wavepatch::detail
