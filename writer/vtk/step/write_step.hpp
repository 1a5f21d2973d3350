#pragma once

#include <set>
#include <string>

#include "wavepatch/writer.hpp"
#include "writer/adapt/request.hpp"
#include "writer/ranks.hpp"

class vtkDataObject;

namespace wavepatch::vtkio {

using adapt::StepRequest;

struct WrittenStep {
  StepStatistics statistics;
  /// The same on every rank: what was left out or renamed.
  std::set<std::string> warnings;
};

/// Writes the images, rectilinear grids and particles that the ranks hold as one step, in place.
/// `data` may be a collection, empty or null. Collective, and throws on every rank or on none.
WrittenStep write_step(const detail::Ranks& ranks, Writer& writer, vtkDataObject* data,
                       const StepRequest& request);

/// On `ranks`, which must outlive the writer.
Writer open_writer(const detail::Ranks& ranks, const std::string& path,
                   const WriteOptions& options);

}  // namespace wavepatch::vtkio
