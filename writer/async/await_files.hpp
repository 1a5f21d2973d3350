#pragma once

#include "core/format/step_metadata.hpp"
#include "writer/async/background.hpp"
#include "writer/files/step_files.hpp"

namespace wavepatch::detail {

/// Watches the names of all ranks' files until they are whole. False if one never will be, or if
/// the caller has come back, who can ask the other ranks.
bool await_files(const StepFiles& files, const StepMetadata& step, Background& background);

}  // namespace wavepatch::detail
