#pragma once

#include "convert/vtk/module/vtk_errors.hpp"
#include "convert/vtk/module/vtk_input.hpp"

// The files that list other files of any kind: .vtm and .pvd.
namespace wavepatch::convert {

struct ListedFile {
  /// It may be empty.
  std::string name;
  std::filesystem::path path;
};

struct SeriesStep {
  /// Nothing if the series has no times.
  std::optional<double> time;
  std::vector<ListedFile> parts{};
};

/// By rising time. There is at least one.
std::vector<SeriesStep> read_series(const std::filesystem::path& path);

/// As blocks, unless there is only one, without a name.
InputShare read_series_step(const Request& request, const SeriesStep& step, int rank, int ranks);

InputShare read_multi_block(const Request& request, int rank, int ranks, const FirstError& errors);

}  // namespace wavepatch::convert
