#pragma once

#include <set>
#include <string>

#include "wavepatch/writer.hpp"
#include "writer/adapt/step_builder.hpp"
#include "writer/ranks/ranks.hpp"

class vtkDataObject;

namespace wavepatch::vtkio {

using adapt::StepRequest;

struct WrittenStep {
  StepStatistics statistics;
  /// The same on every rank: what was renamed.
  std::set<std::string> warnings;
};

/// The step that the ranks' pieces make. Collective. Throws if it would lack something that the
/// request asks for.
OutputStep build_step(const detail::Ranks& ranks, adapt::StepBuilder& builder,
                      const adapt::Collect& collect, const StepRequest& request,
                      std::optional<std::int64_t> last_written);

/// Writes the images, rectilinear grids and particles that the ranks hold as one step, in place.
/// `data` may be a collection, empty or null. Collective, and throws on every rank or on none.
WrittenStep write_step(const detail::Ranks& ranks, Writer& writer, vtkDataObject* data,
                       const StepRequest& request);

/// On `ranks`, which must outlive the writer.
Writer open_writer(const detail::Ranks& ranks, const std::string& path,
                   const WriteOptions& options);

}  // namespace wavepatch::vtkio
