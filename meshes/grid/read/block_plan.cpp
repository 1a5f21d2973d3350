#include "meshes/grid/read/block_plan.hpp"

#include <cmath>

#include "core/geometry/level_mesh.hpp"

namespace wavepatch::detail {
namespace {

/// Patches are joined only inside aligned cubes of this many samples, so that a change in one place
/// leaves the blocks elsewhere as they are.
constexpr std::int64_t kLongestEdge = 256;

/// Grows a box of equal, unclaimed patches from `start` along x, y and z, and claims them.
Box claim_block(const PatchGrid& patches, Levels& unclaimed, const Index3& start,
                const Index3& end) {
  const std::int8_t level = unclaimed[patches.number(start)];
  Box block{start, {start[0] + 1, start[1] + 1, start[2] + 1}};
  for (int axis = 0; axis < 3; ++axis) {
    for (; block.hi[axis] < end[axis]; ++block.hi[axis]) {
      Box layer = block;
      layer.lo[axis] = layer.hi[axis]++;
      bool equal = true;
      for_each_index(layer, [&](const Index3& at) {
        equal = equal && unclaimed[patches.number(at)] == level;
      });
      if (!equal) break;
    }
  }
  for_each_index(block, [&](const Index3& at) { unclaimed[patches.number(at)] = kNotShown; });
  return block;
}

void add_with_last_layers_apart(const Box& all, const BlockShape& shape,
                                std::vector<BlockShape>& shapes) {
  const std::size_t first = shapes.size();
  shapes.push_back(shape);
  for (int axis = 0; axis < 3 && shape.level > 0; ++axis) {
    if (shape.points.hi[axis] < all.hi[axis] || shape.points.size()[axis] <= 2) continue;
    for (std::size_t i = first, end = shapes.size(); i < end; ++i) {
      BlockShape layer = shapes[i];
      layer.points.lo[axis] = all.hi[axis] - 2;
      shapes[i].points.hi[axis] = all.hi[axis] - 1;
      shapes.push_back(layer);
    }
  }
}

}  // namespace

Box points_of_cells(const PatchGrid& patches, std::int64_t patch) {
  Box box = patches.box(patch);
  for (std::int64_t& end : box.hi) ++end;
  return box.intersection(patches.extent());
}

Box cells_among(Box points) {
  for (int axis = 0; axis < 3; ++axis) points.hi[axis] -= points.size()[axis] > 1 ? 1 : 0;
  return points;
}

Box covering(const Box& points, int level) {
  Box coarse;
  for (int axis = 0; axis < 3; ++axis) {
    coarse.lo[axis] = points.lo[axis] >> level;
    coarse.hi[axis] = -((1 - points.hi[axis]) >> level) + 1;
  }
  return coarse;
}

Box share_of(Box box, const view::Piece& piece) {
  for (int index = piece.index, count = piece.count; count > 1;) {
    const Index3 size = box.size();
    // Of equal axes the last, so that the rows of samples stay long.
    const auto axis = size.rend() - std::max_element(size.rbegin(), size.rend()) - 1;
    const int lower = count / 2;
    const std::int64_t cut = box.lo[axis] + (size[axis] * lower + count - 1) / count;
    if (index < lower) {
      box.hi[axis] = cut;
      count = lower;
    } else {
      box.lo[axis] = cut;
      index -= lower;
      count -= lower;
    }
  }
  return box;
}

Box share_of_points(const Box& points, const view::Piece& piece) {
  Box share = share_of(cells_among(points), piece);
  if (share.empty()) return {};
  for (std::int64_t& end : share.hi) ++end;
  return share.intersection(points);
}

std::vector<BlockShape> joined_patches(const GridInfo& grid, const Levels& levels,
                                       const view::Piece& piece) {
  const PatchGrid patches(grid, Centering::point);
  // A fixed brick of the patches, so that a process's cache stays useful from pass to pass.
  const Box positions = share_of({{}, patches.counts()}, piece);
  Levels unclaimed = levels;
  std::vector<BlockShape> shapes;
  for_each_index(positions, [&](const Index3& start) {
    const std::int8_t level = unclaimed[patches.number(start)];
    if (level == kNotShown) return;
    Index3 end = positions.hi;
    for (int axis = 0; axis < 3; ++axis) {
      const std::int64_t cube =
          std::max<std::int64_t>((kLongestEdge << level) / grid.patch[axis], 1);
      end[axis] = std::min(end[axis], (start[axis] / cube + 1) * cube);
    }
    const Box block = claim_block(patches, unclaimed, start, end);
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
      box.lo[axis] = block.lo[axis] * grid.patch[axis];
      box.hi[axis] = std::min(block.hi[axis] * grid.patch[axis] + 1, grid.geometry.points[axis]);
      // A last layer of points has no cells, and its lower neighbour holds it already.
      if (box.size()[axis] == 1 && box.lo[axis] > 0) return;
    }
    shapes.push_back({level, covering(box, level)});
  });
  return shapes;
}

std::vector<BlockShape> blocks_for(const GridInfo& grid, const Levels& levels,
                                   const view::Piece& piece) {
  const Box all = grid.geometry.extent(Centering::point);
  std::vector<BlockShape> shapes;
  for (const BlockShape& shape : joined_patches(grid, levels, piece))
    add_with_last_layers_apart(covering(all, shape.level), shape, shapes);
  return shapes;
}

std::vector<BlockShape> one_block_for(const GridInfo& grid, const Levels& levels,
                                      const view::Piece& piece) {
  const PatchGrid patches(grid, Centering::point);
  Box box;
  int level = 0;
  for (std::int64_t patch = 0; patch < patches.count(); ++patch) {
    if (levels[patch] == kNotShown) continue;
    box = hull(box, points_of_cells(patches, patch));
    level = std::max<int>(level, levels[patch]);
  }
  Box whole = covering(box, level);
  const bool stretches = level > 0 && !grid.geometry.rectilinear();
  for (int axis = 0; axis < 3 && stretches; ++axis) {
    const std::int64_t last_cell = box.hi[axis] - 1 - ((whole.hi[axis] - 2) << level);
    if (whole.size()[axis] > 2 && 2 * last_cell < std::int64_t{1} << level) --whole.hi[axis];
  }
  const Box mine = share_of_points(whole, piece);
  if (mine.empty()) return {};
  return {{level, mine, stretches ? whole : Box{}}};
}

Geometry geometry_of(const Geometry& grid, const BlockShape& shape) {
  Geometry block{.points = shape.points.size(), .dimensions = grid.dimensions};
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t last = grid.points[axis] - 1;
    const auto place = [&](std::int64_t i) {
      return grid.coordinate(axis, std::min(i << shape.level, last));
    };
    const std::int64_t lo = shape.points.lo[axis];
    const std::int64_t hi = shape.points.hi[axis];
    block.origin[axis] = place(lo);
    block.spacing[axis] = std::ldexp(grid.spacing[axis], shape.level);
    for (std::int64_t i = lo; i < hi && grid.rectilinear(); ++i) {
      block.coordinates[axis].push_back(place(i));
    }
    const Box& even = shape.stretched.empty() ? shape.points : shape.stretched;
    const std::int64_t cells = even.size()[axis] - 1;
    const std::int64_t beyond = ((even.hi[axis] - 1) << shape.level) - last;
    const bool falls_short = !shape.stretched.empty() && -2 * beyond < 1 << shape.level;
    if (cells == 0 || beyond == 0 || (beyond < 0 && !falls_short)) continue;
    const double start = place(even.lo[axis]);
    block.spacing[axis] = (grid.coordinate(axis, last) - start) / static_cast<double>(cells);
    block.origin[axis] = start + static_cast<double>(lo - even.lo[axis]) * block.spacing[axis];
  }
  return block;
}

Box extent_of(const Geometry& grid, const BlockShape& shape) {
  return at_level_zero(shape.points, shape.level).intersection(grid.extent(Centering::point));
}

}  // namespace wavepatch::detail
