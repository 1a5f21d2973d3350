#pragma once

#include <vector>

#include "wavepatch/output_step.hpp"
#include "wavepatch/support/ranks.hpp"

// From the boxes that the fields are given to those of the mesh.

namespace wavepatch::detail {

/// By refinement, the cells that this rank has. It checks the boxes of all fields.
std::vector<std::vector<Box>> own_cells(const OutputAmr& mesh);

/// By refinement, the boxes of all ranks in row order. It checks that they make a hierarchy: they
/// do not overlap, and those of a refinement cover whole cells of the one before. Collective,
/// and a rank throws only for its own boxes.
std::vector<BoxList> gather_cells(const Ranks& ranks, const AmrGeometry& geometry,
                                  const std::vector<std::vector<Box>>& own);

/// A hole is more often a rank's mistake than meant. The boxes do not overlap.
void check_domain_filled(const OutputAmr& mesh, const BoxList& coarsest);

}  // namespace wavepatch::detail
