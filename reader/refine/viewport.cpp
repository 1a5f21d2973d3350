#include "reader/refine/viewport.hpp"

#include <cmath>

namespace wavepatch::detail {

double Viewport::cell_pixels(const Hull& bounds, const std::array<double, 3>& cell) const {
  // The range of w + sign * row over the bounds.
  const auto range_of = [&](int row, double sign) {
    const auto entry = [&](int column) {
      return matrix[12 + column] + sign * matrix[4 * row + column];
    };
    Interval range{entry(3), entry(3)};
    for (int axis = 0; axis < 3; ++axis) {
      const double a = entry(axis) * bounds[axis].min;
      const double b = entry(axis) * bounds[axis].max;
      range = {range.min + std::min(a, b), range.max + std::max(a, b)};
    }
    return range;
  };
  const Interval distance = range_of(0, 0);
  if (!(distance.max > 0)) return 0;
  for (const int row : {0, 1}) {
    if (range_of(row, 1).max < 0 || range_of(row, -1).max < 0) return 0;
  }
  double longest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    longest = std::max(
        longest, cell[axis] * std::hypot(matrix[axis] * width, matrix[4 + axis] * height) / 2);
  }
  return longest / std::max(distance.min, distance.max / 1000);
}

}  // namespace wavepatch::detail
