#pragma once

#include <set>
#include <vector>

#include "meshes/amr/read/stages.hpp"

// The blocks that a picture or a measurement of an AMR mesh has. No I/O.

namespace wavepatch::detail {

struct AmrShape {
  enum class Cells {
    /// Those that its stage has, without the `covered` ones.
    chosen,
    /// All, but those that the next refinement covers are hidden.
    box,
    /// All, with coarser values where its refinement has none.
    uniform,
  };

  Tile tile;
  Cells cells = Cells::chosen;
  std::vector<Box> covered{};
  /// Unless it is empty, the block is a part of these cells, which are spread evenly.
  Box whole{};
  /// Unless it is empty, the cells outside it belong to other pieces.
  Box owned{};

  friend bool operator==(const AmrShape&, const AmrShape&) = default;
};

/// Between them the pieces show each place once, from the finest tile that has it.
std::vector<AmrShape> shapes_of_tiles(const Stages& stages, const std::set<Tile>& tiles,
                                      const view::Piece& piece);

/// This piece's part of one block, if it has any.
std::vector<AmrShape> shapes_of_block(const Tile& block, const view::Piece& piece,
                                      int ghost_layers);

/// Throws unless the measurement is at level 0.
void refuse_levels(const view::Measurement& measurement);

/// By refinement, the boxes within the measurement's region. That grows to whole cells of
/// refinement 0.
std::vector<Tile> boxes_measured(const Stages& stages, const view::Measurement& measurement);

/// The parts of these boxes that lie at the places and that no finer box covers.
std::vector<Tile> finest_cells_at(const Stages& stages, const std::vector<Tile>& boxes,
                                  const view::Places& places);

/// The parts of the tile at the places.
std::vector<Box> cells_at_places(const Stages& stages, const Tile& tile,
                                 const view::Places& places);

}  // namespace wavepatch::detail
