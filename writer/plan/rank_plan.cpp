#include "writer/plan/rank_plan.hpp"

#include <algorithm>

namespace wavepatch::detail {

RankPlan plan_for_rank(const Coverage& coverage, Assignment assignment, int rank) {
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

  RankPlan plan;
  const auto foreign = [&](const RankBox& piece) { return piece.rank != rank; };
  for (const std::int64_t patch : patches) {
    PatchTask task{static_cast<std::int32_t>(patch), coverage.pieces(patch)};
    const bool owned = assignment.owners[patch] == rank;
    if (!owned) std::erase_if(task.pieces, foreign);
    if (task.pieces.empty()) continue;
    const bool local = owned && std::none_of(task.pieces.begin(), task.pieces.end(), foreign);
    (local ? plan.local : plan.exchanged).push_back(std::move(task));
  }
  // In row order, ranks at the far end would wait for all those before them.
  const auto scattered = [](const PatchTask& task) {
    return static_cast<std::uint32_t>(task.patch) * 0x9e3779b1U;
  };
  std::sort(plan.exchanged.begin(), plan.exchanged.end(),
            [&](const PatchTask& a, const PatchTask& b) { return scattered(a) < scattered(b); });
  plan.assignment = std::move(assignment);
  return plan;
}

}  // namespace wavepatch::detail
