#pragma once

#include <span>
#include <vector>

#include "wavepatch/write_options.hpp"
#include "writer/plan/assignment.hpp"

// Regular decompositions, and what the planner makes of them.
namespace wavepatch::cli::bench {

/// Ranks per axis, for bricks of a grid that are as near to cubes as the count's factors allow.
Index3 rank_grid_for(std::int64_t ranks, const Index3& size = {1, 1, 1});
/// One of `counts` even parts of a box, numbered with x fastest. It is empty if the box has too few
/// samples to go round.
Box brick_of(const Box& whole, const Index3& counts, std::int64_t number);

/// By rank.
struct RankLoads {
  std::vector<std::int64_t> patches;
  std::vector<std::int64_t> samples;
  /// With pieces of one field's patches.
  std::vector<std::int64_t> messages_received;
};

RankLoads loads_of(const detail::Coverage& coverage, const detail::Assignment& assignment,
                   int ranks);

/// From 0 to 1: how turbulent one of `counts` cells is, around a jet along x that widens as it
/// goes. As in a flame, most of the domain is calm and compresses far better.
double turbulence_in(const Index3& counts, const Index3& cell);

}  // namespace wavepatch::cli::bench
