#pragma once

#include "convert/libraries/array_file.hpp"
#include "convert/netcdf/coding.hpp"
#include "convert/netcdf/output_arrays.hpp"

namespace wavepatch::convert::netcdf {

struct PlannedArray {
  /// Its place in the file's contents.
  std::size_t number = 0;
  /// It is -1 for an array that is written once.
  int step_axis = -1;
  /// The chunk of one step.
  Shape tile{};
  /// Set if the steps differ in how they store their values.
  std::optional<PlainCoding> plain{};
};

/// How the chosen steps of a dataset make one NetCDF file.
struct OutputPlan {
  /// It reads the arrays that are said to be the same in all steps, to see whether they are. It
  /// throws if the steps cannot be stacked.
  OutputPlan(const Dataset& dataset, const std::vector<std::int64_t>& steps,
             const Request& request);

  OutputStyle style;
  FileContents contents;
  /// By their names in a step.
  std::map<std::string, PlannedArray> arrays;
  /// Before compression.
  double bytes = 0;
};

/// For each array in turn.
std::vector<Coding> codings_of(const std::vector<OutputArray>& arrays);

}  // namespace wavepatch::convert::netcdf
