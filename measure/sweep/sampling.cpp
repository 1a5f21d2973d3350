#include "measure/sweep/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "wavepatch/types.hpp"

namespace wavepatch::measure {
namespace {

/// Halves the rows along their widest axis, as far as one of the `chosen` leaves needs it.
void collect_leaves(const std::vector<std::array<double, 3>>& places, std::span<std::int64_t> rows,
                    std::size_t first_leaf, std::size_t leaves,
                    const std::vector<std::size_t>& chosen,
                    std::vector<std::vector<std::int64_t>>& groups) {
  const auto next = std::ranges::lower_bound(chosen, first_leaf);
  if (next == chosen.end() || *next >= first_leaf + leaves) return;
  if (leaves == 1) {
    std::ranges::sort(groups.emplace_back(rows.begin(), rows.end()));
    return;
  }
  std::array<Interval, 3> box;
  for (const std::int64_t row : rows) {
    for (int axis = 0; axis < 3; ++axis) box[axis].include({places[row][axis], places[row][axis]});
  }
  const auto widest =
      std::ranges::max_element(box, {}, [](const Interval& side) { return side.max - side.min; }) -
      box.begin();
  const std::size_t lower = leaves / 2;
  const std::size_t middle = rows.size() * lower / leaves;
  std::ranges::nth_element(rows, rows.begin() + static_cast<std::ptrdiff_t>(middle), {},
                           [&](std::int64_t row) { return places[row][widest]; });
  collect_leaves(places, rows.first(middle), first_leaf, lower, chosen, groups);
  collect_leaves(places, rows.subspan(middle), first_leaf + lower, leaves - lower, chosen, groups);
}

}  // namespace

std::vector<std::size_t> scattered_places(std::size_t count, std::size_t wanted) {
  wanted = std::min(wanted, count);
  std::vector<std::size_t> places(wanted);
  for (std::size_t i = 0; i < wanted; ++i) {
    const std::size_t first = count * i / wanted;
    const double within = std::fmod(0.5 + static_cast<double>(i) * std::numbers::phi, 1.0);
    const std::size_t length = count * (i + 1) / wanted - first;
    places[i] = first + static_cast<std::size_t>(within * static_cast<double>(length));
  }
  return places;
}

std::vector<double> pick_by_size(std::span<const double> sizes, std::size_t wanted) {
  if (wanted >= sizes.size()) return std::vector(sizes.size(), 1.0);
  std::vector<double> weights(sizes.size());
  std::vector<std::size_t> by_size(sizes.size());
  std::iota(by_size.begin(), by_size.end(), 0);
  std::ranges::stable_sort(by_size, std::greater(), [&](std::size_t item) { return sizes[item]; });
  // An item that fills a whole stride is certain, and stands only for itself.
  double total = std::accumulate(sizes.begin(), sizes.end(), 0.0);
  for (auto item = by_size.begin();
       wanted > 1 && sizes[*item] * static_cast<double>(wanted) >= total; ++item) {
    weights[*item] = 1;
    total -= sizes[*item];
    --wanted;
  }
  const double stride = total / static_cast<double>(wanted);
  double to_next = stride / 2;
  for (std::size_t item = 0; item < sizes.size(); ++item) {
    if (weights[item] > 0) continue;
    to_next -= sizes[item];
    if (to_next >= 0) continue;
    weights[item] = stride / sizes[item];
    to_next += stride;
  }
  return weights;
}

std::vector<std::vector<std::int64_t>> compact_groups(
    const std::vector<std::array<double, 3>>& places, std::int64_t group, std::int64_t wanted) {
  std::vector<std::int64_t> rows(places.size());
  std::iota(rows.begin(), rows.end(), 0);
  const std::int64_t leaves = (std::ssize(rows) + group - 1) / group;
  std::vector<std::vector<std::int64_t>> groups;
  collect_leaves(places, rows, 0, leaves, scattered_places(leaves, (wanted + group - 1) / group),
                 groups);
  return groups;
}

}  // namespace wavepatch::measure
