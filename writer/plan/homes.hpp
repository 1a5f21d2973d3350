#pragma once

#include <cstdint>

namespace wavepatch::detail {

/// In a large step no rank knows of all patches. Each has a *home*, a rank that hears of it from
/// the others. Homes have equal stretches of the curve.
struct Homes {
  std::int64_t patches;
  int ranks;

  /// Up to so many patches, it takes less for every rank to hear of all.
  static constexpr std::int64_t kMostPatchesWithout = 1 << 14;
  /// The same for the boxes of a new plan.
  static constexpr std::int64_t kMostBoxesWithout = 1 << 10;

  [[nodiscard]] std::int32_t of(std::int64_t place) const {
    return static_cast<std::int32_t>(place * ranks / patches);
  }
  /// The first place of a rank, which is the end of the rank before.
  [[nodiscard]] std::int64_t start(std::int64_t rank) const {
    return (rank * patches + ranks - 1) / ranks;
  }
};

}  // namespace wavepatch::detail
