#pragma once

#include <functional>
#include <vector>

#include "wavepatch/support/slabs.hpp"

// Parts of arrays of any shape.
namespace wavepatch::convert {

using Shape = std::vector<std::int64_t>;

detail::Slab whole_slab(const Shape& shape);
detail::Slab overlap_of(const detail::Slab& first, const detail::Slab& second);
/// With one more axis, unless `axis` is below 0.
detail::Slab with_axis(detail::Slab slab, int axis, std::int64_t start, std::int64_t count);

/// Visits the tiles of the array that meet `region`, in row order.
void for_each_tile(const Shape& shape, const Shape& tile, const detail::Slab& region,
                   const std::function<void(const detail::Slab&)>& visit);

/// Visits the runs of `part` that are contiguous in both packed arrays, with their places in each
/// and their length.
void for_each_run(const detail::Slab& part, const detail::Slab& from, const detail::Slab& to,
                  const std::function<void(std::int64_t, std::int64_t, std::int64_t)>& visit);

}  // namespace wavepatch::convert
