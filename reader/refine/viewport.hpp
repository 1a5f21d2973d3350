#pragma once

#include <array>

#include "wavepatch/types.hpp"

namespace wavepatch::detail {

/// A closed box in world coordinates.
using Hull = std::array<Interval, 3>;

struct Viewport {
  /// From the grid's coordinates to clip coordinates, row by row. The row for depth is not used:
  /// ParaView fits its clipping planes to whatever is loaded.
  std::array<double, 16> matrix{};
  double width = 0;
  double height = 0;

  /// How many pixels the longest edge of a cell of this size takes, where `bounds` come nearest to
  /// the camera. 0 if they are out of sight.
  [[nodiscard]] double cell_pixels(const Hull& bounds, const std::array<double, 3>& cell) const;
};

}  // namespace wavepatch::detail
