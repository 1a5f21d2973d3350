#include "convert/libraries/slab_parts.hpp"

#include <algorithm>

#include "convert/pipeline/signal_watch.hpp"

namespace wavepatch::convert {

using namespace detail;

Slab whole_slab(const Shape& shape) {
  return {Shape(shape.size()), shape};
}

Slab overlap_of(const Slab& first, const Slab& second) {
  Slab both = first;
  for (std::size_t axis = 0; axis < both.start.size(); ++axis) {
    both.start[axis] = std::max(first.start[axis], second.start[axis]);
    both.count[axis] =
        std::min(first.start[axis] + first.count[axis], second.start[axis] + second.count[axis]) -
        both.start[axis];
  }
  return both;
}

Slab with_axis(Slab slab, int axis, std::int64_t start, std::int64_t count) {
  if (axis < 0) return slab;
  slab.start.insert(slab.start.begin() + axis, start);
  slab.count.insert(slab.count.begin() + axis, count);
  return slab;
}

void for_each_tile(const Shape& shape, const Shape& tile, const Slab& region,
                   const std::function<void(const Slab&)>& visit) {
  if (region.volume() == 0) return;
  const auto first = [&](std::size_t axis) { return region.start[axis] / tile[axis] * tile[axis]; };
  Slab next = region;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) next.start[axis] = first(axis);
  for (bool has_more = true; has_more;) {
    stop_if_interrupted();
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
      next.count[axis] = std::min(tile[axis], shape[axis] - next.start[axis]);
    visit(next);
    has_more = false;
    for (std::size_t axis = shape.size(); axis-- > 0 && !has_more;) {
      next.start[axis] += tile[axis];
      has_more = next.start[axis] < region.start[axis] + region.count[axis];
      if (!has_more) next.start[axis] = first(axis);
    }
  }
}

void for_each_run(const Slab& part, const Slab& from, const Slab& to,
                  const std::function<void(std::int64_t, std::int64_t, std::int64_t)>& visit) {
  std::size_t outer_axes = part.count.size();
  std::int64_t length = 1;
  for (bool is_whole = true; is_whole && outer_axes > 0;) {
    const std::int64_t count = part.count[--outer_axes];
    length *= count;
    is_whole = count == from.count[outer_axes] && count == to.count[outer_axes];
  }
  Shape at = part.start;
  const auto place_in = [&](const Slab& array) {
    std::int64_t place = 0;
    for (std::size_t axis = 0; axis < at.size(); ++axis)
      place = place * array.count[axis] + at[axis] - array.start[axis];
    return place;
  };
  for (std::int64_t left = part.volume(); left > 0; left -= length) {
    visit(place_in(from), place_in(to), length);
    for (std::size_t axis = outer_axes; axis-- > 0;) {
      if (++at[axis] < part.start[axis] + part.count[axis]) break;
      at[axis] = part.start[axis];
    }
  }
}

}  // namespace wavepatch::convert
