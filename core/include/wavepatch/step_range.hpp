#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

namespace wavepatch {

/// The step numbers first, first + stride, and so on, up to and including `last`.
struct StepRange {
  /// The default is the lowest number that is present.
  std::optional<std::int64_t> first{};
  std::int64_t last = std::numeric_limits<std::int64_t>::max();
  std::int64_t stride = 1;

  /// Those of the rising numbers `present` that are in the range. The stride has to be above 0.
  [[nodiscard]] std::vector<std::int64_t> among(const std::vector<std::int64_t>& present) const {
    std::vector<std::int64_t> chosen;
    for (const std::int64_t step : present) {
      const std::int64_t start = first.value_or(present[0]);
      if (step < start || step > last) continue;
      const auto distance = static_cast<std::uint64_t>(step) - static_cast<std::uint64_t>(start);
      if (distance % static_cast<std::uint64_t>(stride) == 0) chosen.push_back(step);
    }
    return chosen;
  }
};

}  // namespace wavepatch
