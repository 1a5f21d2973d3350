#include "meshes/amr/read/shapes.hpp"

#include <algorithm>
#include <map>

#include "meshes/grid/read/block_plan.hpp"
#include "meshes/grid/read/place_plan.hpp"
#include "wavepatch/support/amr.hpp"
#include "wavepatch/support/checksum.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::detail {
namespace {

/// VTK takes far longer over a block with hidden cells than over a few without.
constexpr std::size_t kMostBlocksForOneTile = 4;

/// A level's first and last layer may have another thickness than the others.
std::vector<Box> with_uneven_layers_apart(const Stages& stages, const Tile& tile) {
  std::vector<Box> parts{tile.cells};
  for (int axis = 0; axis < 3 && tile.stage < 0; ++axis) {
    for (const bool lower : {true, false}) {
      for (std::size_t i = 0, end = parts.size(); i < end; ++i) {
        if (parts[i].size()[axis] == 1) continue;
        Box layer = parts[i];
        Box rest = parts[i];
        (lower ? layer.hi : layer.lo)[axis] = lower ? ++rest.lo[axis] : --rest.hi[axis];
        if (stages.span({tile.stage, layer}).size()[axis] == std::int64_t{1} << tile.level())
          continue;
        parts[i] = rest;
        parts.push_back(layer);
      }
    }
  }
  return parts;
}

void add_shapes(const Stages& stages, const Tile& tile, const std::vector<Box>& covered,
                std::vector<AmrShape>& shapes) {
  std::vector<Box> unseen = cover_of(tile.cells, stages.present(tile)).uncovered;
  unseen.insert(unseen.end(), covered.begin(), covered.end());
  std::vector<Box> seen = cover_of(tile.cells, std::move(unseen)).uncovered;
  const bool is_masked = seen.size() > kMostBlocksForOneTile;
  if (is_masked) seen = {BoxList(seen).hull()};
  for (const Box& cells : seen) {
    for (const Box& part : with_uneven_layers_apart(stages, {tile.stage, cells})) {
      shapes.push_back(
          {.tile = {tile.stage, part}, .covered = is_masked ? covered : std::vector<Box>()});
    }
  }
}

/// It goes by the place alone, so that a process's cache stays useful from pass to pass.
bool is_for_piece(const Tile& tile, const view::Piece& piece) {
  return static_cast<int>(checksum(std::as_bytes(std::span(tile.cells.lo))) % piece.count) ==
         piece.index;
}

}  // namespace

std::vector<AmrShape> shapes_of_tiles(const Stages& stages, const std::set<Tile>& tiles,
                                      const view::Piece& piece) {
  std::map<int, std::vector<Box>> by_stage;
  for (const Tile& tile : tiles) by_stage[tile.stage].push_back(tile.cells);
  std::vector<AmrShape> shapes;
  bool first_has_one = false;
  for (const auto& [stage, boxes] : by_stage) {
    const BoxList finer(by_stage.contains(stage + 1) ? by_stage.at(stage + 1) : std::vector<Box>());
    for (const Box& cells : boxes) {
      const Tile tile{stage, cells};
      if (first_has_one && !is_for_piece(tile, piece)) continue;
      std::vector<Box> covered;
      for (const Box& child : finer.empty()
                                  ? std::vector<Box>()
                                  : finer.within(stages.at_stage(tile, stage + 1).cells)) {
        std::ranges::copy(stages.covered_by({stage + 1, child}), std::back_inserter(covered));
      }
      add_shapes(stages, tile, covered, shapes);
      // ParaView takes the list of arrays from the first piece.
      if (first_has_one || shapes.empty()) continue;
      first_has_one = true;
      if (piece.index > 0) shapes.clear();
    }
  }
  return shapes;
}

std::vector<AmrShape> shapes_of_block(const Tile& block, const view::Piece& piece,
                                      int ghost_layers) {
  const Box mine = share_of(block.cells, piece);
  if (mine.empty()) return {};
  const Box cells =
      mine.grown({ghost_layers, ghost_layers, ghost_layers}).intersection(block.cells);
  return {{.tile = {block.stage, cells},
           .cells = AmrShape::Cells::uniform,
           .whole = block.cells,
           .owned = mine}};
}

void refuse_levels(const view::Measurement& measurement) {
  if (measurement.level == 0) return;
  reject("an AMR mesh is not read at level ", measurement.level,
         "; choose its finest refinement instead");
}

std::vector<Tile> boxes_measured(const Stages& stages, const view::Measurement& measurement) {
  refuse_levels(measurement);
  const AmrInfo& mesh = stages.mesh();
  Box region = mesh.geometry.domain;
  if (measurement.region) {
    const Box finest = mesh.geometry.domain_at(stages.finest());
    const Box cells = shifted(cells_among(*measurement.region), finest.lo).intersection(finest);
    region =
        cells.empty() ? Box{} : coarsened(cells, mesh.geometry.ratio_between(0, stages.finest()));
    if (mesh.boxes[0].meeting(region).empty()) {
      reject("the region holds no cell; refinement ", stages.finest(), " has ",
             grid_of(mesh.geometry, stages.finest(), finest).points, " points");
    }
  }
  std::vector<Tile> boxes;
  for (int r = 0; r <= stages.finest(); ++r) {
    for (const Box& box : mesh.boxes[r].within(refined(region, mesh.geometry.ratio_between(0, r))))
      boxes.push_back({r, box});
  }
  return boxes;
}

std::vector<Box> cells_at_places(const Stages& stages, const Tile& tile,
                                 const view::Places& places) {
  const GridInfo grid{{}, stages.geometry(tile), stages.mesh().patch, {}};
  std::vector<Box> found = boxes_at(grid, 0, grid.geometry.extent(Centering::point), places);
  for (Box& box : found) box = shifted(cells_among(box), tile.cells.lo);
  return found;
}

std::vector<Tile> finest_cells_at(const Stages& stages, const std::vector<Tile>& boxes,
                                  const view::Places& places) {
  std::vector<Tile> found;
  for (const Tile& box : boxes) {
    for (const Box& cells : cells_at_places(stages, box, places)) {
      std::vector<Box> covered;
      if (box.stage < stages.finest())
        covered = stages.covered_by(stages.at_stage({box.stage, cells}, box.stage + 1));
      for (const Box& rest : cover_of(cells, std::move(covered)).uncovered)
        found.push_back({box.stage, rest});
    }
  }
  return found;
}

}  // namespace wavepatch::detail
