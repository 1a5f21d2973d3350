#include "meshes/amr/read/stages.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>

#include "reader/view/visibility.hpp"
#include "wavepatch/support/amr.hpp"
#include "wavepatch/support/boxes.hpp"

namespace wavepatch::detail {
namespace {

/// A tile has about as many cells as a patch, and a root as a first picture.
constexpr std::int64_t kTileEdge = 64;
constexpr std::int64_t kFlatTileEdge = 512;

/// Cuts a box at the multiples of `edges`, and leaves out the parts for which `has_cells` is false.
void cut_up(const Box& box, const Index3& edges, const std::function<bool(const Box&)>& has_cells,
            std::vector<Box>& parts) {
  if (!has_cells(box)) return;
  const Box positions = coarsened(box, edges);
  const Index3 counts = positions.size();
  const auto axis = std::ranges::max_element(counts) - counts.begin();
  if (counts[axis] == 1) return parts.push_back(box);
  Box lower = box;
  Box upper = box;
  lower.hi[axis] = upper.lo[axis] = (positions.lo[axis] + counts[axis] / 2) * edges[axis];
  cut_up(lower, edges, has_cells, parts);
  cut_up(upper, edges, has_cells, parts);
}

}  // namespace

bool operator<(const Tile& a, const Tile& b) {
  return std::tie(a.stage, a.cells.lo, a.cells.hi) < std::tie(b.stage, b.cells.lo, b.cells.hi);
}

Stages::Stages(const AmrInfo& mesh) : mesh_(mesh), is_solid_(detail::is_solid(mesh)) {}

int Stages::first_within(double cells) const {
  const auto cells_at = [&](int level) {
    double count = 0;
    for (const Box& box : mesh_.boxes[0]) count += real_volume(box.at_level(level));
    return count;
  };
  int level = 0;
  while (level < mesh_.max_level && cells_at(level) > cells && cells_at(level + 1) > 0) ++level;
  return -level;
}

Index3 Stages::ratio(int stage) const {
  return stage >= 0 ? mesh_.geometry.ratios[stage]
                    : Index3{2, 2, mesh_.geometry.dimensions == 3 ? 2 : 1};
}

Box Stages::extent(int stage) const {
  return stage < 0 ? mesh_.boxes[0].hull().at_level(-stage) : cells_around(mesh_, stage);
}

Tile Stages::finer(const Tile& tile) const {
  const Box all = extent(tile.stage + 1);
  const Box before = extent(tile.stage);
  Box cells = refined(tile.cells, ratio(tile.stage)).intersection(all);
  for (int axis = 0; axis < 3; ++axis) {
    if (tile.cells.lo[axis] == before.lo[axis]) cells.lo[axis] = all.lo[axis];
  }
  return {tile.stage + 1, cells};
}

Tile Stages::coarser(const Tile& tile) const {
  const Box all = extent(tile.stage - 1);
  Box cells = coarsened(tile.cells, ratio(tile.stage - 1));
  for (int axis = 0; axis < 3; ++axis) {
    cells.lo[axis] = std::max(cells.lo[axis], all.lo[axis]);
    cells.hi[axis] = std::max(cells.hi[axis], all.lo[axis] + 1);
  }
  return {tile.stage - 1, cells};
}

Tile Stages::at_stage(const Tile& tile, int stage) const {
  return stage == tile.stage ? tile
                             : at_stage(stage > tile.stage ? finer(tile) : coarser(tile), stage);
}

Box Stages::span(const Tile& tile) const {
  return at_stage(tile, tile.refinement()).cells;
}

Geometry Stages::geometry(const Tile& tile) const {
  const Box cells = span(tile);
  Geometry grid = grid_of(mesh_.geometry, tile.refinement(), cells);
  for (int axis = 0; axis < grid.dimensions && tile.stage < 0; ++axis) {
    grid.points[axis] = tile.cells.size()[axis] + 1;
    grid.spacing[axis] *=
        static_cast<double>(cells.size()[axis]) / static_cast<double>(tile.cells.size()[axis]);
  }
  return grid;
}

view::Hull Stages::bounds(const Tile& tile) const {
  const Geometry grid = geometry(tile);
  return hull_of(grid, grid.extent(Centering::point));
}

view::Vector Stages::cell_size(int stage) const {
  view::Vector size = mesh_.geometry.spacing_at(std::max(stage, 0));
  for (double& edge : size) edge = std::ldexp(edge, std::max(-stage, 0));
  if (mesh_.geometry.dimensions == 2) size[2] = 0;
  return size;
}

std::vector<Box> Stages::present(const Tile& tile) const {
  if (tile.stage <= 0 && is_solid_) return {tile.cells};
  std::vector<Box> parts = mesh_.boxes[tile.refinement()].within(span(tile));
  for (Box& part : parts) part = part.at_level(tile.level()).intersection(tile.cells);
  std::erase_if(parts, [](const Box& part) { return part.empty(); });
  return parts;
}

std::vector<Box> Stages::covered_by(const Tile& tile) const {
  if (tile.stage <= 0) return {coarser(tile).cells};
  std::vector<Box> parts = present(tile);
  for (Box& part : parts) part = coarsened(part, ratio(tile.stage - 1));
  return parts;
}

std::vector<Tile> Stages::roots(int stage) const {
  const std::int64_t edge = 2 * (mesh_.geometry.dimensions == 3 ? kTileEdge : kFlatTileEdge);
  std::vector<Box> parts;
  cut_up(
      extent(stage), {edge, edge, edge},
      [&](const Box& part) {
        return is_solid_ || !mesh_.boxes[0].meeting(span({stage, part})).empty();
      },
      parts);
  std::vector<Tile> tiles;
  tiles.reserve(parts.size());
  for (const Box& part : parts) tiles.push_back({stage, part});
  return tiles;
}

std::vector<Tile> Stages::children(const Tile& tile) const {
  if (tile.stage >= finest()) return {};
  Index3 edges = ratio(tile.stage);
  for (std::int64_t& edge : edges) {
    edge = std::max<std::int64_t>(
        (mesh_.geometry.dimensions == 3 ? kTileEdge : kFlatTileEdge) / edge, 1);
  }
  const BoxList& boxes = mesh_.boxes[std::max(tile.stage + 1, 0)];
  std::vector<Box> parts;
  cut_up(
      tile.cells, edges,
      [&](const Box& part) {
        return (tile.stage < 0 && is_solid_) ||
               !boxes.meeting(span(finer({tile.stage, part}))).empty();
      },
      parts);
  std::vector<Tile> tiles;
  for (const Box& part : parts) {
    Tile& child = tiles.emplace_back(finer({tile.stage, part}));
    if (child.stage > 0) child.cells = BoxList(present(child)).hull();
  }
  return tiles;
}

}  // namespace wavepatch::detail
