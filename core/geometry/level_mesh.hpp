#pragma once

#include <array>

#include "wavepatch/info.hpp"

// A part of one level as a mesh of its own. The mesh is made of the level's points, so a coarse
// cell that would end beyond the last of them is left out.
namespace wavepatch::detail {

struct LevelMesh {
  int level = 0;
  /// In the level's indices.
  Box points;

  /// The points inside `box`, or, for `Centering::cell`, those around the cells inside it.
  static LevelMesh within(const Geometry& grid, const Box& box, Centering centering, int level);

  /// The level's samples that lie on the mesh. One that is a single point thick has one layer of
  /// cells there, as a 2D grid has.
  [[nodiscard]] Box samples(const Geometry& grid, Centering centering) const;
  [[nodiscard]] Geometry geometry(const Geometry& grid) const;

  friend bool operator==(const LevelMesh&, const LevelMesh&) = default;
};

/// The smallest level-0 box whose samples at `level` are `samples`.
Box at_level_zero(const Box& samples, int level);

/// The points, or the cells by their centres, within the closed intervals of world coordinates. Of
/// a rotated grid, a box that holds them all.
Box box_within(const Geometry& grid, const std::array<Interval, 3>& bounds, Centering centering);

}  // namespace wavepatch::detail
