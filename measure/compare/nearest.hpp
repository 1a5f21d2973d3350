#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace wavepatch::measure {

/// A k-d tree that finds the nearest of the points that are still in a set.
class NearestTree {
 public:
  static constexpr std::int64_t kNone = -1;

  /// Some of the tree's points.
  struct Set {
    std::vector<bool> has;
    std::vector<std::int64_t> count_by_node;
  };

  /// `points` has a number for each axis of each point. Distances count in `units`, one for each
  /// axis. With `is_limited`, a point is found only within one unit along every axis.
  NearestTree(std::vector<double> points, std::vector<double> units, bool is_limited);

  [[nodiscard]] Set all() const;
  void set_presence(Set& set, std::int64_t point, bool is_present) const;
  [[nodiscard]] std::int64_t nearest(const double* place, const Set& set) const;

 private:
  struct Node {
    std::size_t number;
    std::int64_t first;
    std::int64_t end;

    [[nodiscard]] bool is_leaf() const { return end - first <= 8; }
    [[nodiscard]] Node child(int half) const {
      const std::int64_t middle = first + (end - first) / 2;
      return {2 * number + 1 + half, half == 0 ? first : middle, half == 0 ? middle : end};
    }
  };
  struct Search;

  [[nodiscard]] Node root() const { return {0, 0, std::ssize(order_)}; }
  void build(const Node& node);
  /// Squared. Infinite if it is out of reach.
  [[nodiscard]] double distance(const double* place, const double* lo, const double* hi) const;
  void descend(const Node& node, Search& search) const;

  std::vector<double> points_;
  std::vector<double> units_;
  bool is_limited_;
  std::vector<std::int64_t> order_;
  /// By point, its place in that order.
  std::vector<std::int64_t> places_;
  /// By node, the lowest and then the highest number of each axis.
  std::vector<double> boxes_;
  std::vector<std::int64_t> counts_;
};

}  // namespace wavepatch::measure
