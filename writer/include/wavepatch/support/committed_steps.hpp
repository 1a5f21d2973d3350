#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "wavepatch/types.hpp"

namespace wavepatch::detail {

struct CommittedStep {
  std::int64_t step = 0;
  double time = 0;
  /// Reads them, and throws if the step is damaged.
  std::function<Attributes()> attributes;
};

/// By rising number, for a front end that writes and does not link the reader.
std::vector<CommittedStep> committed_steps(const std::filesystem::path& dataset);

}  // namespace wavepatch::detail
