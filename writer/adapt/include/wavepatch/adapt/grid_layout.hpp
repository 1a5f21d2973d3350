#pragma once

#include "wavepatch/adapt/input.hpp"
#include "wavepatch/support/ranks.hpp"

namespace wavepatch::adapt {

/// Samples that a piece has, but that another piece supplies.
struct Overlap {
  /// The supplier's rank, and its place in that rank's Input::grids.
  int rank = 0;
  std::size_t index = 0;
  Index3 first_point{};
  Box box;
  /// A face of points, which neighbours share by design and may round differently.
  bool is_face = false;
};

/// What one piece has of its grid's points or cells.
struct Share {
  /// It supplies these. Where pieces overlap, the one that starts higher does.
  std::vector<Box> boxes;
  /// Ghosts outside those boxes, where no piece has anything better.
  std::vector<Box> ghost_boxes;
  /// Those that the supplier has to see.
  std::vector<Overlap> overlaps;
};

/// One of this rank's pieces, in the indices of its grid.
struct OwnPiece {
  /// In Input::grids.
  std::size_t index = 0;
  Index3 first_point{};
  /// By centering.
  std::array<Share, 2> shares{};
};

struct AssembledGrid {
  std::string name;
  Geometry geometry;
  /// Of all ranks' pieces.
  std::set<ArrayShape> arrays{};
  std::array<bool, 2> hides{};
  std::vector<OwnPiece> own{};
  /// It is a block of the one curvilinear mesh.
  bool is_curvilinear = false;
};

/// Which grids the ranks' pieces make. Shapes are gathered only in a step that has changed some.
class GridLayout {
 public:
  /// Collective.
  void update(const detail::Ranks& ranks, const std::vector<GridPiece>& pieces);
  [[nodiscard]] const std::vector<AssembledGrid>& grids() const { return grids_; }
  /// On all ranks, pieces share no samples, and their ghosts are in layers around them.
  [[nodiscard]] bool is_regular() const { return is_regular_; }

 private:
  std::optional<detail::Bytes> own_shapes_;
  std::vector<AssembledGrid> grids_;
  bool is_regular_ = true;
};

}  // namespace wavepatch::adapt
