#pragma once

#include "wavepatch/box_list.hpp"
#include "writer/adapt/lattice.hpp"

namespace wavepatch::adapt {

/// Finds a grid's pieces by place, since there may be too many to look at every pair.
class PieceFinder {
 public:
  /// `box_of(piece)` is where a piece counts. It may be empty.
  template <class BoxOf>
  PieceFinder(const PlacedGrid& grid, const BoxOf& box_of) {
    std::vector<Box> boxes;
    for (const PlacedPiece& piece : grid.pieces) {
      const Box box = box_of(piece);
      if (box.empty()) continue;
      boxes.push_back(box);
      pieces_.push_back(&piece);
    }
    boxes_ = BoxList(std::move(boxes));
  }

  /// In the grid's order.
  [[nodiscard]] std::vector<const PlacedPiece*> meeting(const Box& region) const {
    std::vector<const PlacedPiece*> found;
    for (const std::int64_t place : boxes_.meeting(region)) found.push_back(pieces_[place]);
    return found;
  }

 private:
  BoxList boxes_;
  std::vector<const PlacedPiece*> pieces_;
};

}  // namespace wavepatch::adapt
