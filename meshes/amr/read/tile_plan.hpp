#pragma once

#include <cmath>
#include <functional>
#include <set>
#include <vector>

#include "meshes/amr/read/stages.hpp"

// Which tiles a picture has next. No I/O.

namespace wavepatch::detail {

/// What the drawings show of the mesh, and how large.
class Sight {
 public:
  /// The outer faces of a mesh that `has_holes` hide nothing.
  Sight(const Stages& stages, const std::vector<view::Drawing>& drawings, bool has_holes);

  /// The size on screen of the cells of `stage` where the tile is; 0 if it is out of sight.
  [[nodiscard]] double pixels(const Tile& tile, int stage) const;

 private:
  const Stages& stages_;
  /// With all the planes that they show.
  std::vector<view::Drawing> drawings_;
};

struct TileGoal {
  const Sight& sight;
  /// Whether a place may be refined at all. It is null if all may.
  std::function<bool(const Tile&)> allows{};
  double pixels_per_cell = 1;
  double budget_bytes = HUGE_VAL;
  /// Of a cell with all fields.
  double cell_bytes = 1;
  /// The coarsest stage.
  int first_stage = 0;
  /// Reach the goal in one pass, however long that takes.
  bool at_once = true;
};

struct TileChoice {
  /// With each tile, the one that it is a child of. For one block, only that.
  std::set<Tile> tiles;
  /// Of the bytes that the goal asks for; at 1, another pass would change nothing.
  double fraction_done = 0;
  bool limited_by_budget = false;
};

/// Lets go of what the goal no longer needs, and refines the blurriest tiles, by a bounded number
/// of bytes.
TileChoice next_tiles(const Stages& stages, const TileGoal& goal, const std::set<Tile>& shown);

/// One block around all that is in sight, a stage finer than the one that is shown.
TileChoice next_block(const Stages& stages, const TileGoal& goal, const Tile& shown);

/// Adds all descendants for which `is_needed` holds.
void add_descendants(const Stages& stages, const std::function<bool(const Tile&)>& is_needed,
                     std::set<Tile>& tiles);

}  // namespace wavepatch::detail
