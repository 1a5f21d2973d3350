#pragma once

#include "convert/vtk/module/vtk_errors.hpp"
#include "convert/vtk/module/vtk_input.hpp"

// .vti, .vtr and .vts files.
namespace wavepatch::convert {

InputShare read_grid(const Request& request, std::string_view extension, int rank, int ranks,
                     bool may_stream, const FirstError& errors);

/// Its points, and a grid that is null if there are none.
std::pair<Box, vtkSmartPointer<vtkDataObject>> read_whole_grid(const std::filesystem::path& path,
                                                               std::string_view extension,
                                                               const FirstError& errors);

}  // namespace wavepatch::convert
