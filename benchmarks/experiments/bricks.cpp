#include "benchmarks/experiments/bricks.hpp"

#include <algorithm>
#include <cmath>

namespace wavepatch::cli::bench {

using namespace detail;

Index3 rank_grid_for(std::int64_t ranks, const Index3& size) {
  std::vector<std::int64_t> factors;
  for (std::int64_t factor = 2; ranks > 1; ++factor) {
    for (; ranks % factor == 0; ranks /= factor) factors.push_back(factor);
  }
  Index3 counts{1, 1, 1};
  for (auto factor = factors.rbegin(); factor != factors.rend(); ++factor) {
    int longest = 0;
    for (const int axis : {1, 2}) {
      if (size[axis] * counts[longest] > size[longest] * counts[axis]) longest = axis;
    }
    counts[longest] *= *factor;
  }
  return counts;
}

Box brick_of(const Box& whole, const Index3& counts, std::int64_t number) {
  const Index3 at{number % counts[0], number / counts[0] % counts[1],
                  number / counts[0] / counts[1]};
  Box brick;
  for (int axis = 0; axis < 3; ++axis) {
    brick.lo[axis] = whole.lo[axis] + whole.size()[axis] * at[axis] / counts[axis];
    brick.hi[axis] = whole.lo[axis] + whole.size()[axis] * (at[axis] + 1) / counts[axis];
  }
  return brick;
}

RankLoads loads_of(const Coverage& coverage, const Assignment& assignment, int ranks) {
  const std::vector<std::int64_t> zeros(ranks);
  RankLoads loads{zeros, zeros, zeros};
  const PatchGrid& patches = coverage.patches();
  coverage.for_each_group([&](const Box& positions, std::span<const PatchShare> shares) {
    if (shares.empty()) return;
    for_each_index(positions, [&](const Index3& position) {
      const std::int64_t patch = patches.number(position);
      const std::int32_t owner = assignment.owners[patch];
      ++loads.patches[owner];
      loads.samples[owner] += patches.box(patch).volume();
      loads.messages_received[owner] +=
          std::ssize(shares) - std::ranges::count(shares, owner, &PatchShare::rank);
    });
  });
  return loads;
}

double turbulence_in(const Index3& counts, const Index3& cell) {
  const auto centre = [&](int axis) {
    return (static_cast<double>(cell[axis]) + 0.5) / static_cast<double>(counts[axis]);
  };
  const double radius = 0.08 + 0.22 * centre(0);
  const double y = centre(1) - 0.4;
  const double z = centre(2) - 0.45;
  return std::exp(-(y * y + z * z) / (radius * radius));
}

}  // namespace wavepatch::cli::bench
