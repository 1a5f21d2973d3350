#pragma once

#include "wavepatch/adapt/grid_layout.hpp"
#include "wavepatch/adapt/request.hpp"

namespace wavepatch::adapt {

/// Shows each piece what other pieces have of the samples that it supplies. Where it has a ghost or
/// a hidden sample and another has better, it takes that, into a copy of its array. Throws if two
/// pieces own a sample and differ on it; on a shared face, by more than round-off or the field's
/// tolerance. Collective.
void settle_overlaps(const detail::Ranks& ranks, const std::vector<AssembledGrid>& grids,
                     const StepRequest& request, std::vector<GridPiece>& pieces);

}  // namespace wavepatch::adapt
