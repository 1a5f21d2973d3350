#pragma once

#include <optional>
#include <vector>

#include "meshes/grid/read/block_plan.hpp"

// The blocks of a grid that a measurement takes. No I/O.

namespace wavepatch::detail {

/// Of one piece.
struct MeasuredShapes {
  std::vector<BlockShape> shapes;
  /// If the pieces share out one block: this one's level-0 points without its ghost layers.
  std::optional<Box> owned;
};

MeasuredShapes shapes_for(const GridInfo& grid, const view::Measurement& measurement);
/// The level-0 points around those of all pieces.
Box measured_extent(const GridInfo& grid, const view::Measurement& measurement);

}  // namespace wavepatch::detail
