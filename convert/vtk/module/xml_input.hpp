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
  /// The arrays that `data` lacks. All ranks have this, or none.
  std::unique_ptr<StreamedArrays> streamed{};
};

/// A .vti, .vtr, .vtp, .pvti or .pvtr file.
InputShare read_xml_input(const Request& request, int rank, int ranks);

}  // namespace wavepatch::convert
