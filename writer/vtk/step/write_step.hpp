#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "wavepatch/writer.hpp"
#include "writer/ranks.hpp"

class vtkDataObject;

namespace wavepatch::vtkio {

struct StepRequest {
  /// Without one, the step follows the dataset's last.
  std::optional<std::int64_t> step;
  /// Without one, it is the field data's TimeValue, or else the step's number.
  std::optional<double> time;
  /// For every field. Components and centering come from its array.
  FieldOptions options;
  /// The arrays to write; none means all.
  std::vector<std::string> fields;
  /// For a step that has a single grid.
  std::string grid_name;
};

struct WrittenStep {
  StepStatistics statistics;
  /// The same on every rank: what was left out or renamed.
  std::set<std::string> warnings;
};

/// Writes the images and rectilinear grids that the ranks hold as one step, from their own memory.
/// `data` may be a collection, empty or null. Collective, and throws on every rank or on none.
WrittenStep write_step(const detail::Ranks& ranks, Writer& writer, vtkDataObject* data,
                       const StepRequest& request);

/// On `ranks`, which must outlive the writer.
Writer open_writer(const detail::Ranks& ranks, const std::string& path,
                   const WriteOptions& options);

}  // namespace wavepatch::vtkio
