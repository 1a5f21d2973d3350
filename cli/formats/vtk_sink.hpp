#pragma once

#include "cli/arguments.hpp"
#include "cli/progress.hpp"
#include "wavepatch/reader.hpp"
#include "writer/ranks/ranks.hpp"

namespace wavepatch::cli {

struct VtkOutput {
  /// Of the last step.
  Index3 points{};
  std::vector<std::string> fields;
  std::vector<std::string> files;
};

/// Writes the selection of the steps to the output, one of VTK's XML files, and to the files beside
/// it that it refers to. They appear only once all are whole. Collective.
VtkOutput write_vtk_files(const detail::Ranks& ranks, const Dataset& dataset,
                          const std::vector<std::int64_t>& steps, const Arguments& arguments,
                          Progress& progress);

}  // namespace wavepatch::cli
