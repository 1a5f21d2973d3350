#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "wavepatch/info.hpp"

// Between the parts of an array of any shape, and the boxes of the grid that it is folded into.
namespace wavepatch::detail {

/// `count` values from `start` on along each axis, slowest axis first.
struct Slab {
  std::vector<std::int64_t> start;
  std::vector<std::int64_t> count;

  [[nodiscard]] std::int64_t volume() const;
};

/// One after the other, they have the values of the box in its order.
std::vector<Slab> slabs_of(const Box& box, const std::vector<std::int64_t>& shape);
/// One after the other, they have the values of the slab in its order.
std::vector<Box> boxes_of(const Slab& slab, const std::vector<std::int64_t>& shape);

}  // namespace wavepatch::detail
