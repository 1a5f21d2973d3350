#include "wavepatch/support/rotation.hpp"

#include <cmath>

#include "wavepatch/support/text.hpp"

namespace wavepatch::detail {
namespace {

/// Around `place(corner)`, which gets for each axis whether to take the upper end.
template <class Place>
std::array<Interval, 3> around_corners(const Place& place) {
  std::array<Interval, 3> box;
  for (int corner = 0; corner < 8; ++corner) {
    const std::array<double, 3> point = place(Index3{corner & 1, corner >> 1 & 1, corner >> 2});
    for (int axis = 0; axis < 3; ++axis) box[axis].include({point[axis], point[axis]});
  }
  return box;
}

}  // namespace

std::array<double, 3> times(const Matrix3& matrix, const std::array<double, 3>& vector) {
  std::array<double, 3> product{};
  for (std::size_t entry = 0; entry < matrix.size(); ++entry)
    product[entry / 3] += matrix[entry] * vector[entry % 3];
  return product;
}

Matrix3 inverse(const Matrix3& direction) {
  const auto at = [&](int row, int column) { return direction[row % 3 * 3 + column % 3]; };
  Matrix3 result{};
  for (int entry = 0; entry < 9; ++entry) {
    const int row = entry % 3;
    const int column = entry / 3;
    result[entry] = at(row + 1, column + 1) * at(row + 2, column + 2) -
                    at(row + 1, column + 2) * at(row + 2, column + 1);
  }
  const double determinant = at(0, 0) * result[0] + at(0, 1) * result[3] + at(0, 2) * result[6];
  if (!std::isnormal(determinant))
    reject("the three columns of the direction must be finite, and must not lie in a plane");
  for (double& entry : result) entry /= determinant;
  return result;
}

std::array<Interval, 3> bounds_of(const Geometry& grid) {
  return around_corners([&](Index3 corner) {
    for (int axis = 0; axis < 3; ++axis) corner[axis] *= grid.points[axis] - 1;
    return grid.position(corner);
  });
}

Rotation::Point Rotation::turned(const Matrix3& matrix, Point point) const {
  for (int axis = 0; axis < 3; ++axis) point[axis] -= origin_[axis];
  point = times(matrix, point);
  for (int axis = 0; axis < 3; ++axis) point[axis] += origin_[axis];
  return point;
}

std::array<double, 4> Rotation::plane_to_grid(const std::array<double, 4>& plane) const {
  std::array<double, 4> result{0, 0, 0, plane[3]};
  for (int entry = 0; entry < 9; ++entry) result[entry % 3] += plane[entry / 3] * direction_[entry];
  for (int axis = 0; axis < 3; ++axis) result[3] += (plane[axis] - result[axis]) * origin_[axis];
  return result;
}

std::array<Interval, 3> Rotation::around_in_grid(std::array<Interval, 3> box) const {
  for (int axis = 0; axis < 3; ++axis) {
    if (!box[axis].meets(bounds_[axis])) return {};
    box[axis] = {std::max(box[axis].min, bounds_[axis].min),
                 std::min(box[axis].max, bounds_[axis].max)};
  }
  return around_corners([&](const Index3& corner) {
    Point point{};
    for (int axis = 0; axis < 3; ++axis)
      point[axis] = corner[axis] == 0 ? box[axis].min : box[axis].max;
    return to_grid(point);
  });
}

}  // namespace wavepatch::detail
