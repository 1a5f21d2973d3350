#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "wavepatch/types.hpp"

namespace wavepatch::detail {

using Point = std::array<double, 3>;

/// Cuts all of space into numbered cells with axis-aligned planes. Cells that are near in number
/// are near in space. A point on a plane belongs to the upper side.
class SpaceTree {
 public:
  /// Nodes that are not cut are cells.
  struct Node {
    /// It stands for the numbers from `first` on; if it is not cut, only the first is used.
    std::int32_t first = 0;
    std::int32_t cells = 1;
    int depth = 0;
  };

  explicit SpaceTree(std::int32_t cells);
  /// `counts` equal cells per axis over `region`; the outer ones reach to infinity.
  static SpaceTree regular(const std::array<Interval, 3>& region, const Index3& counts);

  [[nodiscard]] std::int32_t cells() const { return nodes_[0].cells; }
  [[nodiscard]] const Node& node(std::int32_t number) const { return nodes_[number]; }
  /// Returns the number of the lower child; the upper one follows it. The root is 0.
  std::int32_t cut(std::int32_t node, int axis, double plane, std::int32_t lower_cells);

  /// The child of `node` that has a finite point, or `node` itself if it is not cut.
  [[nodiscard]] std::int32_t child(std::int32_t node, const Point& point) const {
    const Cut& cut = cuts_[node];
    return cut.lower + (point[cut.axis] >= cut.plane ? 1 : 0);
  }
  void locate(std::span<const Point> points, std::int32_t* cells) const;

 private:
  struct Cut {
    double plane;
    std::int32_t axis;
    std::int32_t lower;
  };

  void add(const Node& node);

  std::vector<Node> nodes_;
  std::vector<Cut> cuts_;
  int depth_ = 0;
};

}  // namespace wavepatch::detail
