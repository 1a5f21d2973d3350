#pragma once

#include <cstddef>

#include "wavepatch/types.hpp"

// Moves a field between cells, faces and points.

namespace wavepatch::detail {

/// Packed, with the components of a sample side by side.
struct PackedSamples {
  std::byte* first;
  Box box;
  Type type;
  int components;
};

/// Sets each sample of `to` to the mean of those of `from` that lie at most `below` and `above` it.
/// NaN does not count, and beyond its box `from` repeats its last samples.
void average_neighbours(const PackedSamples& from, const PackedSamples& to, const Index3& below,
                        const Index3& above);

/// Sets the points of `to` in `box` from the coarser points around each. Both have one float type.
void interpolate_points(const PackedSamples& from, const PackedSamples& to, const Box& box,
                        const Index3& ratio);

/// The coarser points that interpolate_points() takes.
Box points_around(const Box& box, const Index3& ratio);

}  // namespace wavepatch::detail
