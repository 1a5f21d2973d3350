#pragma once

#include "wavepatch/support/ranks.hpp"

class vtkAlgorithm;

namespace wavepatch::vtkio {

/// Throws if a part of the writer's input is missing. An algorithm that has failed leaves an empty
/// piece, and later updates succeed with it, so that a smaller grid would pass for the whole.
/// Collective.
void require_whole_input(const detail::Ranks& ranks, vtkAlgorithm* writer, bool allow_gaps);

/// True if `algorithm`, or one upstream of it, reads the dataset at `path`.
bool reads_from(vtkAlgorithm* algorithm, const std::string& path);

/// The input is a grid whose cells are averaged at points, which without ghosts gives a face that
/// two pieces share two values. Other filters ask for the ghosts that they need.
bool needs_ghosts(vtkAlgorithm* writer);

}  // namespace wavepatch::vtkio
