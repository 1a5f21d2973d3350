#pragma once

#include <functional>

#include "writer/plan/space_tree.hpp"

namespace wavepatch::detail {

struct SamplePoint {
  Point position{};
  /// For split_by_count(); it starts as 0.
  std::int32_t node = 0;
};

/// Combines values, in place, with those of the other holders of a sample. The default has none.
struct Holders {
  std::function<void(std::span<std::uint64_t>)> sum = [](auto /*values*/) {};
  std::function<void(std::span<double>)> max = [](auto /*values*/) {};
};

/// Cuts space into `cells` that hold equally many of the finite points that all holders have
/// between them. They exchange only histograms. A cut goes across the longest side of its points'
/// box, unless points with equal coordinates leave that cut uneven by more than the fraction
/// `slack`.
SpaceTree split_by_count(std::span<SamplePoint> sample, std::int32_t cells, double slack,
                         const Holders& holders = {});

}  // namespace wavepatch::detail
