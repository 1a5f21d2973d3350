#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "wavepatch/amr_geometry.hpp"

namespace wavepatch::convert {

/// What a plotfile's `Header` says.
struct PlotHeader {
  std::int64_t step = 0;
  double time = 0;
  AmrGeometry geometry;
  /// Empty for Cartesian coordinates.
  std::string coordinate_system;
  std::vector<std::string> fields;
  /// By refinement, the path of its header without the "_H".
  std::vector<std::filesystem::path> multifabs;
};

PlotHeader read_plot_header(const std::filesystem::path& folder);

}  // namespace wavepatch::convert
