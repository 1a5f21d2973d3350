#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

// Which parts of a large input stand for the whole. The choice is the same in every run.
namespace wavepatch::measure {

/// Rising places among `count`, one from each of `wanted` equal stretches. They do not fall into
/// step with the rows of a grid.
std::vector<std::size_t> scattered_places(std::size_t count, std::size_t wanted);

/// Picks about `wanted` items, each with a chance in proportion to its size. Neighbours in the list
/// should be alike. Returns for how many items like it each one stands, or 0.
std::vector<double> pick_by_size(std::span<const double> sizes, std::size_t wanted);

/// About `wanted` of the places, in compact groups of at most `group` from all over their region.
std::vector<std::vector<std::int64_t>> compact_groups(
    const std::vector<std::array<double, 3>>& places, std::int64_t group, std::int64_t wanted);

}  // namespace wavepatch::measure
