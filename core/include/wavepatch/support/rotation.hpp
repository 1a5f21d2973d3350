#pragma once

#include "wavepatch/info.hpp"

namespace wavepatch::detail {

using Matrix3 = std::array<double, 9>;

std::array<double, 3> times(const Matrix3& matrix, const std::array<double, 3>& vector);
/// Throws if the columns are not finite, or lie in a plane.
Matrix3 inverse(const Matrix3& direction);

inline Geometry unrotated(Geometry grid) {
  grid.direction = Geometry().direction;
  return grid;
}

/// Around all points of a grid, in the world.
std::array<Interval, 3> bounds_of(const Geometry& grid);

/// Between the world and the space in which a grid lies along x, y and z. The origin stays.
class Rotation {
 public:
  using Point = std::array<double, 3>;

  explicit Rotation(const Geometry& grid)
      : origin_(grid.origin),
        direction_(grid.direction),
        inverse_(inverse(direction_)),
        bounds_(bounds_of(grid)) {}

  [[nodiscard]] Point to_world(const Point& point) const { return turned(direction_, point); }
  [[nodiscard]] Point to_grid(const Point& point) const { return turned(inverse_, point); }
  /// The coefficients of a plane, or a row of a camera's matrix.
  [[nodiscard]] std::array<double, 4> plane_to_grid(const std::array<double, 4>& plane) const;
  /// Around what the grid may have of a box of the world.
  [[nodiscard]] std::array<Interval, 3> around_in_grid(std::array<Interval, 3> box) const;

 private:
  [[nodiscard]] Point turned(const Matrix3& matrix, Point point) const;

  Point origin_;
  Matrix3 direction_;
  Matrix3 inverse_;
  std::array<Interval, 3> bounds_;
};

}  // namespace wavepatch::detail
