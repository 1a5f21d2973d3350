#pragma once

#include <functional>

#include "wavepatch/view.hpp"

namespace wavepatch::detail {

/// Tight boxes of a level's points, in its own indices and among `points`, that hold all cells at
/// the places. No two share a cell. An axis-aligned plane or line gives one thin box; others give
/// about one for each patch that they touch. No I/O.
std::vector<Box> boxes_at(const GridInfo& grid, int level, const Box& points,
                          const view::Places& places);

/// Calls `visit` with the part of each row of cells among `points` that reaches from the first to
/// the last cell at the places.
void for_each_row_at(const GridInfo& grid, int level, const Box& points, const view::Places& places,
                     const std::function<void(const Box&)>& visit);

}  // namespace wavepatch::detail
