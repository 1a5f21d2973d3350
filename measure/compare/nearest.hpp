#pragma once

#include <cstdint>
#include <vector>

namespace wavepatch::measure {

/// A k-d tree that finds near points among those that are still in a set.
class NearestTree {
 public:
  static constexpr std::int64_t kNone = -1;

  /// Some of the tree's points.
  struct Set {
    std::vector<bool> has_place;
    std::vector<std::int64_t> count_by_node;
  };

  /// `points` has a number for each axis of each point. Distances count in `units`, one for each
  /// axis. With `is_limited`, a point is found only within one unit along every axis.
  NearestTree(const std::vector<double>& points, std::vector<double> units, bool is_limited);

  [[nodiscard]] Set all() const;
  void remove(Set& set, std::int64_t point) const;
  [[nodiscard]] std::int64_t nearest(const double* place, const Set& set) const;
  /// The first that it comes across, which takes less time.
  [[nodiscard]] std::int64_t any(const double* place, const Set& set) const;
  /// Searches that go by this number find what they need in the processor's cache.
  [[nodiscard]] std::int64_t turn_of(const double* place) const;

 private:
  struct Node {
    std::int64_t first = 0;
    std::int64_t end = 0;
    /// The upper one follows it. 0 for a leaf.
    std::size_t lower_child = 0;
    std::size_t axis = 0;
  };
  struct Search;

  void build(std::size_t number, const std::vector<double>& points);
  [[nodiscard]] const double* box_of(std::size_t node) const {
    return &boxes_[node * 2 * units_.size()];
  }
  /// Squared. Infinite if it is out of reach.
  [[nodiscard]] double distance(const double* place, const double* lo, const double* hi) const;
  void descend(const Node& node, Search& search) const;

  std::vector<double> units_;
  bool is_limited_;
  /// By place in the tree, the point and its numbers.
  std::vector<std::int64_t> order_;
  std::vector<double> points_;
  /// By point.
  std::vector<std::int64_t> places_;
  std::vector<Node> nodes_;
  /// By node, the lowest and then the highest number of each axis.
  std::vector<double> boxes_;
};

}  // namespace wavepatch::measure
