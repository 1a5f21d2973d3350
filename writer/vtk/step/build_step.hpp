#pragma once

#include <set>
#include <string>

#include "wavepatch/adapt/step_builder.hpp"
#include "wavepatch/support/ranks.hpp"
#include "wavepatch/writer.hpp"

namespace wavepatch::vtkio {

using adapt::StepRequest;

/// The step that the ranks' pieces make. Collective. Throws if it would lack something that the
/// request asks for.
OutputStep build_step(const detail::Ranks& ranks, adapt::StepBuilder& builder,
                      const adapt::Collect& collect, const StepRequest& request,
                      std::optional<std::int64_t> last_written);

}  // namespace wavepatch::vtkio
