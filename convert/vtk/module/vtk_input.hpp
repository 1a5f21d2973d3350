#pragma once

#include <vtkDataObject.h>
#include <vtkSmartPointer.h>

#include <filesystem>
#include <vector>

#include "convert/vtk/module/streamed_arrays.hpp"
#include "wavepatch/convert/request.hpp"

namespace wavepatch::convert {

/// One rank's share of an input file.
struct InputShare {
  /// Null if the rank gets nothing.
  vtkSmartPointer<vtkDataObject> data;
  std::vector<std::filesystem::path> files;
  /// The arrays that `data` lacks.
  std::unique_ptr<StreamedArrays> streamed{};
};

/// Of any of VTK's files but a series. With `may_stream`, arrays may stay in their file.
InputShare read_vtk_input(const Request& request, int rank, int ranks, bool may_stream);

}  // namespace wavepatch::convert
