#pragma once

#include <vector>

#include "wavepatch/view.hpp"

// An AMR mesh as a tree of tiles, which a picture goes down where it needs more detail. No I/O.

namespace wavepatch::detail {

/// Some cells of one *stage*. Stage r is refinement r, and stage -k is level k of refinement 0. A
/// cell of a level reaches from its sample to the next, or to the end of the mesh.
struct Tile {
  int stage = 0;
  Box cells{};

  [[nodiscard]] int refinement() const { return stage > 0 ? stage : 0; }
  [[nodiscard]] int level() const { return stage < 0 ? -stage : 0; }

  friend bool operator==(const Tile&, const Tile&) = default;
  friend bool operator<(const Tile& a, const Tile& b);
};

class Stages {
 public:
  /// The mesh outlives it, and has boxes in all its refinements.
  explicit Stages(const AmrInfo& mesh);

  [[nodiscard]] const AmrInfo& mesh() const { return mesh_; }
  [[nodiscard]] int finest() const { return mesh_.geometry.refinements() - 1; }
  /// The finest stage, up to 0, that has at most so many cells; or else the coarsest.
  [[nodiscard]] int first_within(double cells) const;
  /// Whether refinement 0 fills the box around it.
  [[nodiscard]] bool is_solid() const { return is_solid_; }

  /// The stage's cells in the box around refinement 0.
  [[nodiscard]] Box extent(int stage) const;
  /// The cells of the tile's refinement that it takes up.
  [[nodiscard]] Box span(const Tile& tile) const;
  /// The cells of another stage that share some space with the tile.
  [[nodiscard]] Tile at_stage(const Tile& tile, int stage) const;
  /// Its points, spread evenly over its span.
  [[nodiscard]] Geometry geometry(const Tile& tile) const;
  [[nodiscard]] view::Hull bounds(const Tile& tile) const;
  [[nodiscard]] view::Vector cell_size(int stage) const;

  /// The parts of the tile where its stage has values.
  [[nodiscard]] std::vector<Box> present(const Tile& tile) const;
  /// The cells of the stage before that those parts cover.
  [[nodiscard]] std::vector<Box> covered_by(const Tile& tile) const;

  /// They hold all of a stage up to 0.
  [[nodiscard]] std::vector<Tile> roots(int stage) const;
  /// They hold all that the next stage has within the tile.
  [[nodiscard]] std::vector<Tile> children(const Tile& tile) const;

 private:
  /// From a stage to the next.
  [[nodiscard]] Index3 ratio(int stage) const;
  [[nodiscard]] Tile finer(const Tile& tile) const;
  [[nodiscard]] Tile coarser(const Tile& tile) const;

  const AmrInfo& mesh_;
  bool is_solid_;
};

}  // namespace wavepatch::detail
