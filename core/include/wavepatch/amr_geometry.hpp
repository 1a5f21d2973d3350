#pragma once

#include <array>
#include <vector>

#include "wavepatch/box.hpp"

namespace wavepatch {

/// By axis, whether a field's samples lie on the faces between the cells, and not at their centres.
/// It has one more sample than cells along such an axis.
using Nodal = std::array<bool, 3>;

/// Where the cells of an AMR mesh can be. Refinement 0 is the coarsest. Each refinement counts its
/// cells from the same place, so cell i becomes the cells from i * ratio on.
struct AmrGeometry {
  /// The cells of refinement 0. A 2D mesh has the one cell from 0 to 1 in z.
  Box domain{{}, {1, 1, 1}};
  /// The domain's lower corner.
  std::array<double, 3> origin{0, 0, 0};
  /// The size of a cell of refinement 0.
  std::array<double, 3> spacing{1, 1, 1};
  /// Entry r says into how many cells of refinement r + 1 a cell of refinement r is cut, by axis.
  /// A 2D mesh has 1 in z.
  std::vector<Index3> ratios{};
  int dimensions = 3;

  [[nodiscard]] int refinements() const { return static_cast<int>(ratios.size()) + 1; }
  /// Into how many cells of `fine` a cell of `coarse` is cut.
  [[nodiscard]] Index3 ratio_between(int coarse, int fine) const;
  [[nodiscard]] Box domain_at(int refinement) const;
  [[nodiscard]] std::array<double, 3> spacing_at(int refinement) const;
  /// The lower corner of a cell.
  [[nodiscard]] std::array<double, 3> corner_of(int refinement, const Index3& cell) const;

  friend bool operator==(const AmrGeometry&, const AmrGeometry&) = default;
};

/// The samples that a field has on these cells.
constexpr Box samples_on(Box cells, const Nodal& nodal) {
  for (int axis = 0; axis < 3; ++axis) cells.hi[axis] += nodal[axis] ? 1 : 0;
  return cells;
}

/// The cells between these samples.
constexpr Box cells_under(Box samples, const Nodal& nodal) {
  for (int axis = 0; axis < 3; ++axis) samples.hi[axis] -= nodal[axis] ? 1 : 0;
  return samples;
}

}  // namespace wavepatch
