#pragma once

#include <set>

#include "reader/step/stored_step.hpp"
#include "wavepatch/verify.hpp"

namespace wavepatch::detail {

/// Whether an error is about one file, so that others are still worth checking.
bool is_finding(const Error& error);

/// Shared parts that are in `intact_parts` are passed over, and those found intact are added.
std::vector<Finding> find_damage(const StoredStep& step,
                                 const std::function<void(double)>& progress,
                                 std::set<std::uint64_t>& intact_parts);

}  // namespace wavepatch::detail
