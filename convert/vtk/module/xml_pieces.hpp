#pragma once

#include "convert/vtk/module/vtk_errors.hpp"
#include "convert/vtk/module/vtk_input.hpp"

namespace wavepatch::convert {

/// This rank's share of the files that a .pvti, .pvtu or other summary lists.
InputShare read_pieces(const std::filesystem::path& path, std::string_view extension, int rank,
                       int ranks, const FirstError& errors);

}  // namespace wavepatch::convert
