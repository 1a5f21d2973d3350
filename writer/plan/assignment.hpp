#pragma once

#include <cstdint>
#include <vector>

#include "wavepatch/write_options.hpp"
#include "writer/plan/coverage.hpp"

namespace wavepatch::detail {

constexpr std::int32_t kNobody = -1;

/// Over all ranks.
struct PlanTotals {
  std::int64_t given_samples = 0;
  std::int64_t moved_samples = 0;
  /// Some samples that are in no box; empty if there are none, or if the array is sparse.
  Box gap{};
};

struct Assignment : PlanTotals {
  /// By patch, the rank that encodes it; kNobody where no rank has any of its samples.
  std::vector<std::int32_t> owners;
};

/// A patch that lies on one rank stays there; `policy` places the shared ones.
Assignment assign_patches(const Coverage& coverage, int ranks, Distribution policy);

}  // namespace wavepatch::detail
