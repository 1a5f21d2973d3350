#pragma once

#include "measure/contents/mesh.hpp"
#include "measure/errors/rules.hpp"
#include "measure/errors/tally.hpp"

namespace wavepatch::measure {

/// A field beside its original, which has the same components and covers the same samples.
struct FieldPair {
  const Samples& original;
  const Samples& other;
  /// The original's. It may be null.
  const Samples* mask;
  Rules rules{};
};

/// Reads both a few megabytes at a time, in multiples of `patch`. `progress` gets the fraction
/// done.
Tally tally_field(const FieldPair& pair, const std::vector<double>& bounds, Index3 patch,
                  const std::function<void(double)>& progress = {});

/// For a field on the points of an unstructured mesh: the slopes from each point of a cell to the
/// next.
SlopeSums slopes_in_cells(const FieldPair& pair, const Cells& cells, const Samples& position);

/// The original's values and the errors of each component, for samples that are in one row.
struct RowErrors {
  std::vector<double> values;
  /// NaN for what is missing or hidden.
  std::vector<double> errors;
};
std::vector<RowErrors> errors_by_row(const FieldPair& pair);

}  // namespace wavepatch::measure
