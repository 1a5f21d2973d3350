#pragma once

#include <vector>

#include "writer/plan/assignment.hpp"

namespace wavepatch::detail {

struct PatchTask {
  std::int32_t patch = 0;
  std::int32_t owner = 0;
  /// By rank: all of the patch's for its owner, and only their own for the others.
  std::vector<RankBox> pieces{};
};

/// One rank's part in distributing one decomposition.
struct RankPlan {
  PlanTotals totals;
  /// Patches that this rank encodes from its own memory alone, in row order.
  std::vector<PatchTask> local{};
  /// Patches of which it sends or receives pieces. All ranks list them in the same order, which
  /// is what lets them work through a bounded buffer without deadlock.
  std::vector<PatchTask> exchanged{};
  /// The patches that it encodes, in row order.
  std::vector<std::int32_t> owned{};
};

/// `tasks` are this rank's, in row order.
RankPlan plan_of_tasks(std::vector<PatchTask> tasks, const PlanTotals& totals, int rank);

RankPlan plan_for_rank(const Coverage& coverage, const Assignment& assignment, int rank);

}  // namespace wavepatch::detail
