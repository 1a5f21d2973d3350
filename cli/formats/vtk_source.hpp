#pragma once

#include <set>
#include <string>

#include "cli/arguments.hpp"
#include "wavepatch/writer.hpp"
#include "writer/ranks/ranks.hpp"

namespace wavepatch::cli {

struct VtkConversion {
  StepStatistics statistics;
  std::set<std::string> warnings;
  /// By this rank: the files that it opened, and their size.
  std::uint64_t files_opened = 0;
  std::uint64_t bytes_read = 0;
};

/// Converts an input that takes VTK to read into a step of the output. Collective. VTK is in a
/// module that only this function loads, since loading it takes longer than most commands do.
VtkConversion convert_with_vtk(const detail::Ranks& ranks, const Arguments& arguments);

}  // namespace wavepatch::cli

/// What that module exports.
extern "C" void wavepatch_convert_with_vtk(const wavepatch::detail::Ranks& ranks,
                                           const wavepatch::cli::Arguments& arguments,
                                           wavepatch::cli::VtkConversion& result);
