#pragma once

#include "core/geometry/patch_grid.hpp"
#include "meshes/grid/read/level_plan.hpp"
#include "wavepatch/view.hpp"

// From the levels of patches to the blocks of a picture. No I/O.
//
// A level's last sample may lie short of the grid's upper face. A picture then has one more point
// along that axis, which lies on the face and repeats the last sample.
namespace wavepatch::detail {

struct BlockShape {
  int level = 0;
  /// In the level's indices.
  Box points;
  /// Unless it is empty, the block is part of this one, whose points are spaced evenly up to the
  /// grid's upper faces. That moves none of them by more than half a cell.
  Box stretched{};

  friend bool operator==(const BlockShape&, const BlockShape&) = default;
};

/// A patch's points and the first points of its upper neighbours.
Box points_of_cells(const PatchGrid& patches, std::int64_t patch);
/// An axis with one point counts as having one cell.
Box cells_among(Box points);
/// The points of a level, in its own indices, whose cells cover these level-0 points.
Box covering(const Box& points, int level);
/// One of the bricks that a box is cut into. The first is never empty.
Box share_of(Box box, const view::Piece& piece);
/// The same for the cells among some points. It returns their points, or nothing.
Box share_of_points(const Box& points, const view::Piece& piece);

/// Blocks that cover this piece's patches exactly once. Neighbours of one level are joined, since
/// ParaView is slow with many blocks.
std::vector<BlockShape> joined_patches(const GridInfo& grid, const Levels& levels,
                                       const view::Piece& piece);

/// The same for images. At the upper faces, the last layer of coarse cells makes blocks of its own,
/// since it may be thinner than the others.
std::vector<BlockShape> blocks_for(const GridInfo& grid, const Levels& levels,
                                   const view::Piece& piece);
/// This piece's part of the one block around the patches that are shown, which have one level.
std::vector<BlockShape> one_block_for(const GridInfo& grid, const Levels& levels,
                                      const view::Piece& piece);

/// Where a block's points are.
Geometry geometry_of(const Geometry& grid, const BlockShape& shape);
/// The level-0 indices from a block's first point to its last.
Box extent_of(const Geometry& grid, const BlockShape& shape);

}  // namespace wavepatch::detail
