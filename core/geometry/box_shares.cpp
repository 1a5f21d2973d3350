#include <algorithm>
#include <numeric>
#include <utility>

#include "wavepatch/support/boxes.hpp"

namespace wavepatch::detail {

std::vector<std::size_t> share_of_boxes(std::span<const Box> boxes, int part, int parts) {
  std::vector<std::size_t> mine(boxes.size());
  std::iota(mine.begin(), mine.end(), 0);
  while (parts > 1) {
    Box around;
    double volume = 0;
    for (const std::size_t i : mine) {
      around = hull(around, boxes[i]);
      volume += real_volume(boxes[i]);
    }
    const Index3 size = around.size();
    const auto axis = size.rend() - std::max_element(size.rbegin(), size.rend()) - 1;
    std::ranges::sort(mine, {}, [&](std::size_t i) {
      return std::pair(boxes[i].lo[axis] + boxes[i].hi[axis], i);
    });

    const int lower = parts / 2;
    double room = volume * lower / parts;
    auto cut = mine.begin();
    // The first share is never empty.
    for (; cut != mine.end() && (cut == mine.begin() || room >= real_volume(boxes[*cut]) / 2);
         ++cut) {
      room -= real_volume(boxes[*cut]);
    }
    if (part < lower) {
      mine.erase(cut, mine.end());
      parts = lower;
    } else {
      mine.erase(mine.begin(), cut);
      part -= lower;
      parts -= lower;
    }
  }
  std::ranges::sort(mine);
  return mine;
}

}  // namespace wavepatch::detail
