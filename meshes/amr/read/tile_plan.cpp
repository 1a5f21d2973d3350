#include "meshes/amr/read/tile_plan.hpp"

#include <algorithm>
#include <cmath>
#include <queue>

#include "core/geometry/patch_grid.hpp"
#include "meshes/grid/read/level_plan.hpp"
#include "reader/view/visibility.hpp"

namespace wavepatch::detail {
namespace {

/// ParaView is slow with many blocks, so a small tile counts as one of this size.
constexpr double kLeastTileBytes = 256 << 10;

double tile_bytes(const Tile& tile, const TileGoal& goal) {
  return std::max(real_volume(tile.cells) * goal.cell_bytes,
                  std::min(kLeastTileBytes, goal.budget_bytes / 256));
}

/// How much a tile would sharpen the picture; 0 if it is not wanted.
double urgency_of(const Tile& tile, const TileGoal& goal) {
  const double pixels = goal.sight.pixels(tile, tile.stage - 1);
  return pixels > goal.pixels_per_cell && (!goal.allows || goal.allows(tile)) ? pixels : 0;
}

/// Calls `visit` with up to 16 parts along each axis.
template <class Visit>
void for_each_part(const Tile& tile, const Visit& visit) {
  Index3 edges = tile.cells.size();
  for (std::int64_t& edge : edges) edge = (edge + 15) / 16;
  for_each_index(coarsened({{}, tile.cells.size()}, edges), [&](const Index3& at) {
    const Box part =
        shifted(refined({at, {at[0] + 1, at[1] + 1, at[2] + 1}}, edges), tile.cells.lo);
    visit(Tile{tile.stage, part.intersection(tile.cells)});
  });
}

/// All of it, if none is in sight.
Tile part_in_sight(const Tile& tile, const Sight& sight) {
  Box seen;
  for_each_part(tile, [&](const Tile& part) {
    if (sight.pixels(part, part.stage) > 0) seen = hull(seen, part.cells);
  });
  return seen.empty() ? tile : Tile{tile.stage, seen};
}

bool gains_from_next_stage(const Stages& stages, const Tile& block, const TileGoal& goal) {
  bool gains = false;
  for_each_part(block, [&](const Tile& part) {
    if (gains) return;
    const Tile finer = stages.at_stage(part, part.stage + 1);
    gains = urgency_of(finer, goal) > 0 && !stages.present(finer).empty();
  });
  return gains;
}

}  // namespace

Sight::Sight(const Stages& stages, const std::vector<view::Drawing>& drawings, bool has_holes)
    : stages_(stages), drawings_(drawings) {
  const view::Hull bounds = stages.bounds({0, stages.extent(0)});
  for (view::Drawing& drawing : drawings_) {
    drawing.planes = has_holes && drawing.outer_faces ? std::vector<view::Plane>()
                                                      : planes_seen(drawing, bounds);
  }
}

double Sight::pixels(const Tile& tile, int stage) const {
  const view::Hull bounds = stages_.bounds(tile);
  double largest = 0;
  for (const view::Drawing& drawing : drawings_) {
    const auto touches = [&](const view::Plane& plane) { return crosses(plane, bounds); };
    if (!drawing.planes.empty() && std::ranges::none_of(drawing.planes, touches)) continue;
    largest = std::max(largest, cell_pixels(drawing.camera, bounds, stages_.cell_size(stage)));
  }
  return largest;
}

TileChoice next_tiles(const Stages& stages, const TileGoal& goal, const std::set<Tile>& shown) {
  double shown_bytes = 0;
  for (const Tile& tile : shown) shown_bytes += tile_bytes(tile, goal);
  double allowance = pass_allowance(shown_bytes);

  TileChoice next;
  double total = 0;
  double put_off = 0;
  std::priority_queue<std::pair<double, Tile>> waiting;
  const auto offer_children = [&](const Tile& tile) {
    for (const Tile& child : stages.children(tile)) {
      if (const double urgency = urgency_of(child, goal); urgency > 0)
        waiting.emplace(urgency, child);
    }
  };
  for (const Tile& root : stages.roots(goal.first_stage)) {
    next.tiles.insert(root);
    total += tile_bytes(root, goal);
    offer_children(root);
  }
  // Those that are put off take their part of the budget too, so that all passes have one goal.
  while (!waiting.empty()) {
    const Tile tile = waiting.top().second;
    waiting.pop();
    const double cost = tile_bytes(tile, goal);
    next.limited_by_budget = total + cost > goal.budget_bytes;
    if (next.limited_by_budget) break;
    total += cost;
    offer_children(tile);
    const bool is_new = !shown.contains(tile);
    if (is_new && allowance <= 0 && !goal.at_once) {
      put_off += cost;
      continue;
    }
    if (is_new) allowance -= cost;
    next.tiles.insert(tile);
  }
  next.fraction_done = 1 - put_off / total;
  return next;
}

TileChoice next_block(const Stages& stages, const TileGoal& goal, const Tile& shown) {
  TileChoice next;
  std::vector<Tile> blocks{
      part_in_sight({goal.first_stage, stages.extent(goal.first_stage)}, goal.sight)};
  while (blocks.back().stage < stages.finest() &&
         gains_from_next_stage(stages, blocks.back(), goal)) {
    const Tile finer =
        part_in_sight(stages.at_stage(blocks.back(), blocks.back().stage + 1), goal.sight);
    next.limited_by_budget = real_volume(finer.cells) * goal.cell_bytes > goal.budget_bytes;
    if (next.limited_by_budget) break;
    blocks.push_back(finer);
  }
  const int target = blocks.back().stage;
  const int stage = goal.at_once ? target : std::clamp(shown.stage + 1, goal.first_stage, target);
  next.tiles = {blocks[stage - goal.first_stage]};
  next.fraction_done = std::ldexp(1.0, 3 * (stage - target));
  return next;
}

void add_descendants(const Stages& stages, const std::function<bool(const Tile&)>& is_needed,
                     std::set<Tile>& tiles) {
  // The set is sorted by stage, so the loop comes to the children too.
  for (const Tile& tile : tiles) {
    if (!is_needed(tile)) continue;
    for (const Tile& child : stages.children(tile)) {
      if (is_needed(child)) tiles.insert(child);
    }
  }
}

}  // namespace wavepatch::detail
