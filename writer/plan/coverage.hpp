#pragma once

#include <cstdint>
#include <vector>

#include "core/geometry/patch_grid.hpp"

namespace wavepatch::detail {

struct RankBox {
  Box box;
  std::int32_t rank = 0;
  /// Among that rank's boxes.
  std::int32_t index = 0;
};

/// Which rank's box supplies each sample of each patch.
class Coverage {
 public:
  /// The boxes are not empty, and lie inside the patches' extent.
  Coverage(const PatchGrid& patches, std::vector<RankBox> boxes, Centering centering);

  [[nodiscard]] const PatchGrid& patches() const { return patches_; }
  [[nodiscard]] const std::vector<RankBox>& boxes() const { return boxes_; }

  /// The parts of boxes that make up a patch, by rank; they do not overlap. Throws if two boxes
  /// share more than a face of points.
  [[nodiscard]] std::vector<RankBox> pieces(std::int64_t patch) const;

 private:
  void check_overlap(const RankBox& a, const RankBox& b) const;

  PatchGrid patches_;
  Centering centering_;
  /// Those that win a shared face come first.
  std::vector<RankBox> boxes_;
  /// The boxes that touch patch p are touching_[starts_[p]] up to touching_[starts_[p + 1]].
  std::vector<std::int64_t> starts_;
  std::vector<std::int32_t> touching_;
};

/// A part of `box` that none of the pieces covers; empty if there is none.
Box find_gap(const Box& box, const std::vector<RankBox>& pieces);

}  // namespace wavepatch::detail
