#pragma once

#include <vector>

#include "writer/plan/assignment.hpp"

namespace wavepatch::detail {

struct PatchTask {
  std::int32_t patch = 0;
  /// By rank: all of the patch's for its owner, and only their own for the others.
  std::vector<RankBox> pieces;
};

/// One rank's part in distributing one decomposition.
struct RankPlan {
  Assignment assignment;
  /// Patches that this rank encodes from its own memory alone, in row order.
  std::vector<PatchTask> local;
  /// Patches of which it sends or receives pieces. All ranks list them in the same order, which
  /// is what lets them work through a bounded buffer without deadlock.
  std::vector<PatchTask> exchanged;
};

RankPlan plan_for_rank(const Coverage& coverage, Assignment assignment, int rank);

}  // namespace wavepatch::detail
