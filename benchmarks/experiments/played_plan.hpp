#pragma once

#include "writer/plan/assignment.hpp"

namespace wavepatch::cli::bench {

struct PlayedPlan {
  detail::Assignment assignment{};
  /// The ranks share the work. Otherwise each does all of it.
  bool is_at_homes = false;
  /// The most that one rank receives for a new plan, without the sums of a few words.
  std::int64_t most_bytes_received = 0;
};

/// The owners that so many ranks of the writer would choose. This process plays them all.
PlayedPlan play_plan(const detail::Coverage& coverage, int ranks, const WriteOptions& options);

}  // namespace wavepatch::cli::bench
