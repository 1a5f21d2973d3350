#pragma once

#include <set>

#include "convert/netcdf/output_selection.hpp"
#include "convert/netcdf/tiles.hpp"

namespace wavepatch::convert::netcdf {

/// One step of a NetCDF variable.
struct OutputArray {
  /// With a name for each axis. A field's components are its last axis.
  VariableInfo info;
  ReadSlab read{};
  /// That axis is then read whole.
  bool has_components = false;
  bool is_made_up = false;
};

/// What has to be alike in all steps of a file.
struct OutputStyle {
  /// Each grid without labels has a group, since all call their dimensions x, y and z.
  bool has_groups = false;
  /// The steps' times are in no array yet.
  bool needs_time = false;
  std::string step_dimension = "time";
  /// Attributes of steps that become variables.
  std::set<std::string> varying_attributes{};
};

/// The selected arrays, and the coordinates that a step without labels needs. The names are those
/// that the xarray backend gives.
std::vector<OutputArray> arrays_of(const OutputSelection& selection, const OutputStyle& style);

}  // namespace wavepatch::convert::netcdf
