#pragma once

#include "meshes/curvilinear/read/stored_blocks.hpp"
#include "meshes/grid/read/level_plan.hpp"

// Which level each patch of each block gets next. It reads only ranges.
namespace wavepatch::detail {

struct BlockRefinement {
  /// By block.
  std::vector<Levels> levels{};
  double fraction_done = 0;
  bool limited_by_budget = false;
};

class PatchPlanner {
 public:
  /// `fields` are those that are shown.
  PatchPlanner(const StoredBlocks& mesh, const std::vector<FieldInfo>& fields);

  /// For a first picture.
  [[nodiscard]] std::vector<Levels> coarse_levels(const view::Focus& focus) const;
  /// By block and patch, the size on screen of its level-0 cells; 0 if it is out of sight.
  [[nodiscard]] std::vector<std::vector<double>> pixels(const view::Focus& focus) const;
  [[nodiscard]] BlockRefinement next_pass(const view::Focus& focus,
                                          const std::vector<Levels>& shown) const;

 private:
  [[nodiscard]] int coarse_level(const view::Focus& focus) const;
  /// By patch. Empty if every patch may hold them.
  [[nodiscard]] std::vector<bool> may_hold(int block, const std::string& field,
                                           std::span<const Interval> values) const;
  [[nodiscard]] std::vector<double> pixels(int block, const view::Drawing& drawing) const;
  [[nodiscard]] std::vector<std::vector<double>> pixels_to_refine(const view::Focus& focus) const;

  const StoredBlocks& mesh_;
  double sample_bytes_;
  bool has_holes_;
};

}  // namespace wavepatch::detail
