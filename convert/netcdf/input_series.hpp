#pragma once

#include "convert/netcdf/input_file.hpp"
#include "wavepatch/support/ranks.hpp"

namespace wavepatch::convert::netcdf {

/// The inputs of a request as one list of times.
struct InputSeries {
  /// Rank 0 opens each file once. It throws if their times overlap, or if their arrays do not fit
  /// together or to the dataset that they are appended to. Collective.
  static InputSeries survey(const detail::Ranks& ranks, const Request& request);

  /// Places among the request's inputs, in the order of time.
  std::vector<std::size_t> order;
  /// For each of those, the number of its first time. Then comes the number of all times.
  std::vector<std::int64_t> starts;
  SeriesRules rules;
};

}  // namespace wavepatch::convert::netcdf
