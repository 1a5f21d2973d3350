#include "writer/plan/rank_plan.hpp"

#include <algorithm>

namespace wavepatch::detail {

RankPlan plan_of_tasks(std::vector<PatchTask> tasks, const PlanTotals& totals, int rank) {
  RankPlan plan{totals};
  const auto is_own = [&](const RankBox& piece) { return piece.rank == rank; };
  for (PatchTask& task : tasks) {
    if (task.owner == rank) plan.owned.push_back(task.patch);
    const bool local = task.owner == rank && std::ranges::all_of(task.pieces, is_own);
    (local ? plan.local : plan.exchanged).push_back(std::move(task));
  }
  // In row order, ranks at the far end would wait for all those before them.
  std::ranges::sort(plan.exchanged, {}, [](const PatchTask& task) {
    return static_cast<std::uint32_t>(task.patch) * 0x9e3779b1U;
  });
  return plan;
}

RankPlan plan_for_rank(const Coverage& coverage, const Assignment& assignment, int rank) {
  std::vector<std::int64_t> patches;
  for (const RankBox& box : coverage.boxes()) {
    if (box.rank != rank) continue;
    for (const std::int64_t patch : coverage.patches().patches_in(box.box))
      patches.push_back(patch);
  }
  for (std::int64_t patch = 0; patch < std::ssize(assignment.owners); ++patch) {
    if (assignment.owners[patch] == rank) patches.push_back(patch);
  }
  std::sort(patches.begin(), patches.end());
  patches.erase(std::unique(patches.begin(), patches.end()), patches.end());

  std::vector<PatchTask> tasks;
  for (const std::int64_t patch : patches) {
    PatchTask task{static_cast<std::int32_t>(patch), assignment.owners[patch],
                   coverage.pieces(patch)};
    if (task.owner != rank)
      std::erase_if(task.pieces, [&](const RankBox& piece) { return piece.rank != rank; });
    if (!task.pieces.empty()) tasks.push_back(std::move(task));
  }
  return plan_of_tasks(std::move(tasks), assignment, rank);
}

}  // namespace wavepatch::detail
