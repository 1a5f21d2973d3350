#pragma once

#include "wavepatch/support/ranks.hpp"
#include "writer/plan/rank_plan.hpp"

namespace wavepatch::detail {

/// Whether a plan for so many boxes is made by the patches' homes, or else by each rank alone.
bool is_planned_at_homes(std::int64_t boxes, std::int64_t patches, int ranks, Distribution policy);

/// What a rank tells a patch's home of one of its boxes, and what it hears back of each piece.
struct PieceNote {
  std::int32_t to;
  std::int32_t patch;
  /// Only in the answer.
  std::int64_t owner;
  RankBox piece;
};

/// Collective. A rank hears only of the patches that it has parts of, owns, or is the home of.
RankPlan plan_at_homes(const Ranks& ranks, const PatchGrid& patches, Order order,
                       std::span<const RankBox> own, Centering centering);

}  // namespace wavepatch::detail
