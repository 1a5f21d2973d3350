#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/geometry/patch_grid.hpp"

namespace wavepatch::detail {

struct RankBox {
  Box box;
  std::int32_t rank = 0;
  /// Among that rank's boxes.
  std::int32_t index = 0;
};

/// What one rank has of a patch.
struct PatchShare {
  std::int32_t rank = 0;
  std::int32_t samples = 0;
};

/// Which rank's box supplies each sample of each patch.
///
/// Patches between which no box starts or ends are cut alike, and are looked at once, as a group.
/// That keeps pencils and slabs, each of which meets many patches, as cheap as bricks. In a
/// sparse array each patch is a group.
class Coverage {
 public:
  /// The boxes are not empty, and lie inside the patches' extent.
  Coverage(const PatchGrid& patches, std::vector<RankBox> boxes, Centering centering);

  [[nodiscard]] const PatchGrid& patches() const { return patches_; }
  [[nodiscard]] const std::vector<RankBox>& boxes() const { return boxes_; }

  /// The parts of boxes that make up a patch, by rank; they do not overlap. Throws if two boxes
  /// share more than a face of points.
  [[nodiscard]] std::vector<RankBox> pieces(std::int64_t patch) const;

  /// The positions of a group's patches.
  [[nodiscard]] Box group(std::int32_t number) const;
  [[nodiscard]] std::int32_t group_of(const Index3& position) const;
  /// Calls `visit(positions, shares by rank)` for the groups in their order. Throws as pieces().
  void for_each_group(
      const std::function<void(const Box&, std::span<const PatchShare>)>& visit) const;

 private:
  struct Axis {
    /// The position at which each group starts, and then the end.
    std::vector<std::int32_t> starts;
    /// By position.
    std::vector<std::int32_t> groups;

    [[nodiscard]] std::int32_t count() const { return groups.back() + 1; }
  };

  [[nodiscard]] Axis group_along(int axis) const;
  template <class Visit>
  void for_each_group_in(const Box& samples, const Visit& visit) const;
  [[nodiscard]] std::span<const std::int32_t> touching(std::int32_t group) const {
    return {touching_.data() + starts_[group], touching_.data() + starts_[group + 1]};
  }

  PatchGrid patches_;
  /// The base-2 logarithms of a patch's edges.
  std::array<int, 3> edge_bits_{};
  Centering centering_;
  /// Those that win a shared face come first.
  std::vector<RankBox> boxes_;
  std::array<Axis, 3> axes_;
  /// The boxes that touch group g are touching_[starts_[g]] up to touching_[starts_[g + 1]].
  std::vector<std::int64_t> starts_;
  std::vector<std::int32_t> touching_;
};

/// As Coverage::pieces(), from the `boxes` that meet the patch, by rank and index.
std::vector<RankBox> pieces_of(const Box& patch, std::vector<RankBox> boxes, Centering centering);

/// A part of `box` that none of the pieces covers; empty if there is none.
Box find_gap(const Box& box, const std::vector<RankBox>& pieces);

}  // namespace wavepatch::detail
