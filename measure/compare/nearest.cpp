#include "measure/compare/nearest.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

namespace wavepatch::measure {

struct NearestTree::Search {
  const double* place;
  const Set& set;
  double distance = HUGE_VAL;
  std::int64_t found = kNone;
};

NearestTree::NearestTree(std::vector<double> points, std::vector<double> units, bool is_limited)
    : points_(std::move(points)),
      units_(std::move(units)),
      is_limited_(is_limited),
      order_(points_.size() / units_.size()),
      places_(order_.size()) {
  std::iota(order_.begin(), order_.end(), 0);
  Node last = root();
  while (!last.is_leaf()) last = last.child(1);
  counts_.resize(last.number + 1);
  boxes_.resize(counts_.size() * 2 * units_.size());
  build(root());
  for (std::int64_t place = 0; place < std::ssize(order_); ++place) places_[order_[place]] = place;
}

void NearestTree::build(const Node& node) {
  const std::size_t axes = units_.size();
  double* lo = &boxes_[node.number * 2 * axes];
  double* hi = lo + axes;
  std::fill_n(lo, axes, HUGE_VAL);
  std::fill_n(hi, axes, -HUGE_VAL);
  for (std::int64_t place = node.first; place < node.end; ++place) {
    for (std::size_t axis = 0; axis < axes; ++axis) {
      lo[axis] = std::min(lo[axis], points_[order_[place] * axes + axis]);
      hi[axis] = std::max(hi[axis], points_[order_[place] * axes + axis]);
    }
  }
  counts_[node.number] = node.end - node.first;
  if (node.is_leaf()) return;
  std::size_t widest = 0;
  for (std::size_t axis = 1; axis < axes; ++axis) {
    if ((hi[axis] - lo[axis]) / units_[axis] > (hi[widest] - lo[widest]) / units_[widest])
      widest = axis;
  }
  std::nth_element(order_.begin() + node.first, order_.begin() + node.child(1).first,
                   order_.begin() + node.end, [&](std::int64_t a, std::int64_t b) {
                     return points_[a * axes + widest] < points_[b * axes + widest];
                   });
  build(node.child(0));
  build(node.child(1));
}

NearestTree::Set NearestTree::all() const {
  return {std::vector<bool>(order_.size(), true), counts_};
}

void NearestTree::set_presence(Set& set, std::int64_t point, bool is_present) const {
  set.has[point] = is_present;
  for (Node node = root();; node = node.child(places_[point] < node.child(1).first ? 0 : 1)) {
    set.count_by_node[node.number] += is_present ? 1 : -1;
    if (node.is_leaf()) return;
  }
}

double NearestTree::distance(const double* place, const double* lo, const double* hi) const {
  double squared = 0;
  for (std::size_t axis = 0; axis < units_.size(); ++axis) {
    const double gap = std::max({lo[axis] - place[axis], place[axis] - hi[axis], 0.0});
    if (is_limited_ && gap > units_[axis]) return HUGE_VAL;
    squared += (gap / units_[axis]) * (gap / units_[axis]);
  }
  return std::min(squared, std::numeric_limits<double>::max());
}

void NearestTree::descend(const Node& node, Search& search) const {
  const std::size_t axes = units_.size();
  if (node.is_leaf()) {
    for (std::int64_t place = node.first; place < node.end; ++place) {
      if (!search.set.has[order_[place]]) continue;
      const double* point = &points_[order_[place] * axes];
      const double to_point = distance(search.place, point, point);
      if (to_point >= search.distance) continue;
      search.distance = to_point;
      search.found = order_[place];
    }
    return;
  }
  std::array<double, 2> distances{HUGE_VAL, HUGE_VAL};
  for (int half = 0; half < 2; ++half) {
    const std::size_t child = node.child(half).number;
    const double* box = &boxes_[child * 2 * axes];
    if (search.set.count_by_node[child] > 0)
      distances[half] = distance(search.place, box, box + axes);
  }
  const int nearer = distances[1] < distances[0] ? 1 : 0;
  for (const int half : {nearer, 1 - nearer}) {
    if (distances[half] < search.distance) descend(node.child(half), search);
  }
}

std::int64_t NearestTree::nearest(const double* place, const Set& set) const {
  Search search{place, set};
  descend(root(), search);
  return search.found;
}

}  // namespace wavepatch::measure
