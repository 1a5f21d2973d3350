#pragma once

#include <vtkDataObject.h>
#include <vtkSmartPointer.h>

#include <filesystem>
#include <string>
#include <vector>

namespace wavepatch::cli {

/// One rank's share of an input file.
struct InputShare {
  /// Null if the rank gets nothing.
  vtkSmartPointer<vtkDataObject> data;
  std::vector<std::filesystem::path> files;
};

/// A .vti, .vtr, .vtp, .pvti or .pvtr file.
InputShare read_xml_input(const std::filesystem::path& path, int rank, int ranks);

}  // namespace wavepatch::cli
