#pragma once

#include "core/codec/bands/level.hpp"
#include "wavepatch/support/strided_view.hpp"

// Between the rows of a level and its bands. Views have packed rows and no corner.
namespace wavepatch::detail::bands {

/// Gives each of the packed `samples`, which lie in a Buffer, its nearest point. The lowest and the
/// highest value get points beyond the lattice's ends. False if none gets kNoPoint.
bool split_samples(const std::byte* samples, double fill, const Level& level, Buffer& row);
void split_points(const ConstView& points, const Level& level);

/// The values of the rows in `box`, whose first goes to the start of `out`.
void join_samples(const Level& level, const Box& box, const View& out, Buffer& row);
/// Writes up to two strips past the end of each row, in the order of the rows.
void join_points(const Level& level, const View& out);

}  // namespace wavepatch::detail::bands
