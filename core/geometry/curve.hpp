#pragma once

#include <cstdint>
#include <vector>

#include "wavepatch/types.hpp"

namespace wavepatch::detail {

/// The numbers of `counts` patches in the order in which the curve visits them.
std::vector<std::int32_t> curve_order(const Index3& counts, Order order);

}  // namespace wavepatch::detail
