#pragma once

#include "convert/dataset/variable_selection.hpp"

namespace wavepatch::convert::netcdf {

/// What a request takes of a step for a NetCDF file. A field comes with its coordinates, also if
/// they are on another grid.
struct OutputSelection {
  /// Throws if it takes what NetCDF cannot hold.
  OutputSelection(Step of_step, const Request& request);

  /// Without the positions of blocks.
  [[nodiscard]] std::vector<const FieldInfo*> arrays() const;

  Step step;
  /// With the curvilinear blocks and the resampled AMR meshes.
  std::vector<GridSelection> grids;
  /// For each grid, a name that no other has.
  std::vector<std::string> names;
  std::vector<VariableSelection> variables;
  /// Its labels and coordinates say all, as after NetCDF or xarray, so nothing has to be made up.
  bool is_labelled = false;
};

}  // namespace wavepatch::convert::netcdf
