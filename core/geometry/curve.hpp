#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "wavepatch/types.hpp"

namespace wavepatch::detail {

/// The numbers of `counts` patches in the order in which the curve visits them.
std::vector<std::int32_t> curve_order(const Index3& counts, Order order);

/// Sorts the boxes of a sparse array's patches along the curve. Their indices are 0 or more.
void sort_along_curve(std::span<Box> boxes, const Index3& patch, Order order);

}  // namespace wavepatch::detail
