#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>

namespace wavepatch::detail {

/// A cell or a point, with where it is.
struct PlacedItem {
  std::array<float, 3> place;
  std::uint32_t number;
};

/// Cuts the items into `groups` of equal size that lie close together, by halving them again and
/// again, and calls `visit` with each.
template <class Visit>
void for_each_group(std::span<PlacedItem> items, std::size_t groups, const Visit& visit) {
  if (items.empty()) return;
  if (groups <= 1) return visit(items);
  // The widest side would make poor cuts in a graded mesh, whose few large cells decide it.
  const std::size_t every = items.size() / 1021 + 1;
  std::array<double, 3> mean{};
  std::array<double, 3> spread{};
  double count = 0;
  for (std::size_t i = 0; i < items.size(); i += every, ++count) {
    for (int axis = 0; axis < 3; ++axis) mean[axis] += items[i].place[axis];
  }
  for (std::size_t i = 0; i < items.size(); i += every) {
    for (int axis = 0; axis < 3; ++axis)
      spread[axis] += std::abs(items[i].place[axis] - mean[axis] / count);
  }
  const auto axis = std::ranges::max_element(spread) - spread.begin();
  const std::size_t lower = items.size() * (groups / 2) / groups;
  std::ranges::nth_element(items, items.begin() + lower, [axis](const auto& a, const auto& b) {
    return a.place[axis] < b.place[axis] || (a.place[axis] == b.place[axis] && a.number < b.number);
  });
  for_each_group(items.first(lower), groups / 2, visit);
  for_each_group(items.subspan(lower), groups - groups / 2, visit);
}

}  // namespace wavepatch::detail
