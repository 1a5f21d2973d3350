#pragma once

#include "convert/vtk/module/vtk_errors.hpp"
#include "convert/vtk/module/vtk_input.hpp"

namespace wavepatch::convert {

/// The ranks share a uniform or rectilinear grid. Rank 0 gets any other dataset whole.
InputShare read_legacy_file(const Request& request, int rank, int ranks, bool may_stream,
                            const FirstError& errors);

}  // namespace wavepatch::convert
