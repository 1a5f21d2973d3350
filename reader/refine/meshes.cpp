#include "core/geometry/patch_grid.hpp"
#include "reader/refine/level_plan.hpp"

namespace wavepatch::detail {
namespace {

/// Meshes are joined only inside aligned cubes of this many samples, so that a change in one place
/// leaves the meshes elsewhere as they are.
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

}  // namespace

std::vector<LevelMesh> meshes_for(const GridInfo& grid, const Levels& levels, const Box& positions,
                                  bool few) {
  const PatchGrid patches(grid, Centering::point);
  Levels unclaimed = levels;
  std::vector<LevelMesh> meshes;
  for_each_index(positions, [&](const Index3& start) {
    const std::int8_t level = unclaimed[patches.number(start)];
    if (level == kNotShown) return;
    Index3 end = positions.hi;
    for (int axis = 0; axis < 3 && !few; ++axis) {
      const std::int64_t cube =
          std::max<std::int64_t>((kLongestEdge << level) / grid.patch[axis], 1);
      end[axis] = std::min(end[axis], (start[axis] / cube + 1) * cube);
    }
    const Box block = claim_block(patches, unclaimed, start, end);
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
      box.lo[axis] = block.lo[axis] * grid.patch[axis];
      box.hi[axis] = block.hi[axis] * grid.patch[axis] + 1;
    }
    const LevelMesh mesh = LevelMesh::within(grid.geometry, box, Centering::point, level);
    // A last layer of points has no cells, and its lower neighbour holds it already.
    for (int axis = 0; axis < 3; ++axis) {
      if (mesh.points.size()[axis] == 1 && mesh.points.lo[axis] > 0) return;
    }
    meshes.push_back(mesh);
  });
  return meshes;
}

}  // namespace wavepatch::detail
