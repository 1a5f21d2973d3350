#pragma once

#include "measure/compare/findings.hpp"

namespace wavepatch::measure {

/// The points and the cells of two unstructured meshes that belong together.
struct CellPairs {
  /// They are in the same order, and the lists are empty.
  bool are_in_order = false;
  /// A point is listed again for each copy that the other mesh has of it.
  Both<std::vector<std::int64_t>> points{};
  Both<std::vector<std::int64_t>> cells{};
  /// The cells of the first mesh, whose points count in that list.
  Cells joined{};
};

/// For meshes that are loaded, and whose positions have the same components. Nothing if their cells
/// differ, which is reported.
std::optional<CellPairs> pair_cells(const Both<const Mesh*>& meshes, Findings& findings);

}  // namespace wavepatch::measure
