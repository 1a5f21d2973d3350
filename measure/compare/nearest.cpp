#include "measure/compare/nearest.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>

namespace wavepatch::measure {

struct NearestTree::Search {
  const double* place;
  const Set& set;
  bool takes_any;
  double distance = HUGE_VAL;
  std::int64_t found = kNone;
};

NearestTree::NearestTree(const std::vector<double>& points, std::vector<double> units,
                         bool is_limited)
    : units_(std::move(units)),
      is_limited_(is_limited),
      order_(points.size() / units_.size()),
      places_(order_.size()),
      nodes_{{0, std::ssize(order_)}} {
  std::iota(order_.begin(), order_.end(), 0);
  build(0, points);
  points_.reserve(points.size());
  for (std::int64_t place = 0; place < std::ssize(order_); ++place) {
    places_[order_[place]] = place;
    std::copy_n(&points[order_[place] * units_.size()], units_.size(), std::back_inserter(points_));
  }
}

void NearestTree::build(std::size_t number, const std::vector<double>& points) {
  constexpr std::size_t kLargestLeaf = 16;
  const std::size_t axes = units_.size();
  const Node node = nodes_[number];
  const std::span own = std::span(order_).subspan(node.first, node.end - node.first);
  boxes_.resize(nodes_.size() * 2 * axes);
  double* lo = &boxes_[number * 2 * axes];
  double* hi = lo + axes;
  std::fill_n(lo, axes, HUGE_VAL);
  std::fill_n(hi, axes, -HUGE_VAL);
  for (const std::int64_t point : own) {
    for (std::size_t axis = 0; axis < axes; ++axis) {
      lo[axis] = std::min(lo[axis], points[point * axes + axis]);
      hi[axis] = std::max(hi[axis], points[point * axes + axis]);
    }
  }
  if (own.size() <= kLargestLeaf) return;
  std::size_t widest = 0;
  for (std::size_t axis = 1; axis < axes; ++axis) {
    if ((hi[axis] - lo[axis]) / units_[axis] > (hi[widest] - lo[widest]) / units_[widest])
      widest = axis;
  }
  const auto along = [&](std::int64_t point) { return points[point * axes + widest]; };
  auto cut = own.begin() + std::ssize(own) / 2;
  if (lo[widest] < hi[widest]) {
    // Lossy values repeat. If equal ones stay together, a search seldom needs both halves.
    std::ranges::nth_element(own, cut, {}, along);
    const double median = along(*cut);
    const auto first = std::partition(own.begin(), cut, [&](auto p) { return along(p) < median; });
    const auto end = std::partition(cut, own.end(), [&](auto p) { return along(p) == median; });
    cut = first != own.begin() && (end == own.end() || cut - first < end - cut) ? first : end;
  }
  const std::int64_t middle = node.first + (cut - own.begin());
  const std::size_t lower = nodes_.size();
  nodes_[number] = {node.first, node.end, lower, widest};
  nodes_.insert(nodes_.end(), {{node.first, middle}, {middle, node.end}});
  build(lower, points);
  build(lower + 1, points);
}

NearestTree::Set NearestTree::all() const {
  Set set{std::vector<bool>(order_.size(), true), {}};
  for (const Node& node : nodes_) set.count_by_node.push_back(node.end - node.first);
  return set;
}

void NearestTree::remove(Set& set, std::int64_t point) const {
  const std::int64_t place = places_[point];
  if (!set.has_place[place]) return;
  set.has_place[place] = false;
  for (std::size_t node = 0;;) {
    --set.count_by_node[node];
    const std::size_t lower = nodes_[node].lower_child;
    if (lower == 0) return;
    node = place < nodes_[lower].end ? lower : lower + 1;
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
  if (node.lower_child == 0) {
    for (std::int64_t place = node.first; place < node.end && search.distance > 0; ++place) {
      if (!search.set.has_place[place]) continue;
      const double* point = &points_[place * axes];
      const double to_point = distance(search.place, point, point);
      if (to_point >= search.distance) continue;
      search.distance = search.takes_any ? 0 : to_point;
      search.found = order_[place];
    }
    return;
  }
  std::array<double, 2> distances{HUGE_VAL, HUGE_VAL};
  for (int half = 0; half < 2; ++half) {
    const std::size_t child = node.lower_child + half;
    if (search.set.count_by_node[child] > 0)
      distances[half] = distance(search.place, box_of(child), box_of(child) + axes);
  }
  const int nearer = distances[1] < distances[0] ? 1 : 0;
  for (const int half : {nearer, 1 - nearer}) {
    if (distances[half] < search.distance) descend(nodes_[node.lower_child + half], search);
  }
}

std::int64_t NearestTree::nearest(const double* place, const Set& set) const {
  Search search{place, set, false};
  descend(nodes_[0], search);
  return search.found;
}

std::int64_t NearestTree::any(const double* place, const Set& set) const {
  Search search{place, set, true};
  descend(nodes_[0], search);
  return search.found;
}

std::int64_t NearestTree::turn_of(const double* place) const {
  std::size_t node = 0;
  while (const std::size_t lower = nodes_[node].lower_child) {
    const std::size_t axis = nodes_[node].axis;
    const double between = box_of(lower)[units_.size() + axis] / 2 + box_of(lower + 1)[axis] / 2;
    node = place[axis] < between ? lower : lower + 1;
  }
  return nodes_[node].first;
}

}  // namespace wavepatch::measure
