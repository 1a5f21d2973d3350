#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "wavepatch/support/ranks.hpp"
#include "writer/step/step_work.hpp"

namespace wavepatch::detail {

/// Gives each field a plan. Fields with the same boxes share one, which lasts while they do.
class Planner {
 public:
  /// Collective. True if no new plan was needed.
  bool plan(const Ranks& ranks, PartWork& work, Distribution policy);

 private:
  using Fingerprint = std::pair<std::uint64_t, std::uint64_t>;
  std::map<Fingerprint, std::shared_ptr<const RankPlan>> plans_;
};

}  // namespace wavepatch::detail
