#pragma once

#include <vector>

#include "core/format/part.hpp"

// Where the refinements go in a mesh's sparse arrays. It depends on the cells that the boxes cover,
// and not on how those are cut into boxes.

namespace wavepatch::detail {

struct Stacking {
  Index3 patch{};
  /// The same for all centerings.
  Index3 points{1, 1, 1};
  /// By refinement, the array's index minus the mesh's.
  std::vector<Index3> shifts{};
};

/// `largest_patch` is halved while much of the patches would be gaps.
Stacking stack_refinements(const std::vector<BoxList>& cells, int dimensions,
                           const Index3& largest_patch);

/// By refinement, and then along the curve.
SparsePatches patches_for(const std::vector<BoxList>& cells, const Nodal& nodal,
                          const Stacking& stacking, Order order);

}  // namespace wavepatch::detail
