#pragma once

#include "wavepatch/info.hpp"

namespace wavepatch::detail {

/// Whether a tolerance for all fields reaches it. Numbers and short lists are small, and have units
/// of their own. A long list may be a field on a mesh that the file does not describe.
inline bool takes_general_tolerance(const VariableInfo& variable) {
  constexpr std::int64_t kShortestLossyList = 256;
  return !variable.labels.is_coordinate &&
         (variable.shape.size() >= 2 || variable.count() >= kShortestLossyList);
}

}  // namespace wavepatch::detail
