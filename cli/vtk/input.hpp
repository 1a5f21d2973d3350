#pragma once

#include <vtkDataObject.h>
#include <vtkSmartPointer.h>

#include <filesystem>
#include <vector>

#include "cli/arguments.hpp"
#include "cli/vtk/streamed_arrays.hpp"

namespace wavepatch::cli {

/// One rank's share of an input file.
struct InputShare {
  /// Null if the rank gets nothing.
  vtkSmartPointer<vtkDataObject> data;
  std::vector<std::filesystem::path> files;
  /// The arrays that `data` lacks. All ranks have this, or none.
  std::unique_ptr<StreamedArrays> streamed{};
};

/// A .vti, .vtr, .vtp, .pvti or .pvtr file.
InputShare read_xml_input(const Arguments& arguments, int rank, int ranks);

}  // namespace wavepatch::cli
