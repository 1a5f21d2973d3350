#include <bit>

#include "wavepatch/error_bound.hpp"
#include "wavepatch/info.hpp"

namespace wavepatch {

bool Geometry::rectilinear() const {
  return !coordinates[0].empty() || !coordinates[1].empty() || !coordinates[2].empty();
}

bool Geometry::is_rotated() const {
  return direction != Geometry().direction;
}

std::array<double, 3> Geometry::position(const Index3& point) const {
  if (!is_rotated())
    return {coordinate(0, point[0]), coordinate(1, point[1]), coordinate(2, point[2])};
  std::array<double, 3> place = origin;
  for (std::size_t entry = 0; entry < direction.size(); ++entry) {
    const std::size_t axis = entry % 3;
    place[entry / 3] += direction[entry] * spacing[axis] * static_cast<double>(point[axis]);
  }
  return place;
}

double Geometry::coordinate(int axis, std::int64_t point) const {
  return coordinates[axis].empty() ? origin[axis] + static_cast<double>(point) * spacing[axis]
                                   : coordinates[axis].at(point);
}

Box Geometry::extent(Centering centering) const {
  Box box{{}, points};
  if (centering == Centering::cell) {
    for (std::int64_t& count : box.hi) count = std::max<std::int64_t>(count - 1, 1);
  }
  return box;
}

std::vector<double> FieldInfo::error_at(int level) const {
  std::vector<double> errors = tolerance;
  for (std::size_t c = 0; c < errors.size() && codec == Codec::zfp && level > 0; ++c) {
    if (errors[c] == 0 || range[c].empty()) continue;
    errors[c] = ErrorBound::total(errors[c], range[c].max - range[c].min);
  }
  return errors;
}

int GridInfo::max_level() const {
  const bool single_point = geometry.points == Index3{1, 1, 1};
  std::int64_t shortest = std::max({patch[0], patch[1], patch[2]});
  for (int axis = 0; axis < 3; ++axis) {
    if (geometry.points[axis] > 1 || single_point) shortest = std::min(shortest, patch[axis]);
  }
  return std::countr_zero(static_cast<std::uint64_t>(shortest));
}

}  // namespace wavepatch
