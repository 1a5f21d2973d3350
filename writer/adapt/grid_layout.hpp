#pragma once

#include "writer/adapt/input.hpp"
#include "writer/ranks.hpp"

namespace wavepatch::adapt {

/// One of this rank's pieces, in the indices of its grid.
struct OwnPiece {
  /// In Input::grids.
  std::size_t index = 0;
  Index3 first_point{};
  /// By centering, the samples that it supplies.
  std::array<std::vector<Box>, 2> boxes{};
};

struct AssembledGrid {
  std::string name;
  Geometry geometry;
  /// Of all ranks' pieces.
  std::set<ArrayShape> arrays{};
  std::array<bool, 2> hides{};
  /// Its pieces hold more cells than it has.
  bool overlapping = false;
  std::vector<OwnPiece> own{};
};

/// Which grids the ranks' pieces make. Shapes are gathered only in a step that has changed some.
class GridLayout {
 public:
  /// Collective.
  void update(const detail::Ranks& ranks, const std::vector<GridPiece>& pieces);
  [[nodiscard]] const std::vector<AssembledGrid>& grids() const { return grids_; }

 private:
  std::optional<detail::Bytes> own_shapes_;
  std::vector<AssembledGrid> grids_;
};

}  // namespace wavepatch::adapt
