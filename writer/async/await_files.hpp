#pragma once

#include "core/format/part.hpp"
#include "writer/async/background.hpp"
#include "writer/files/step_files.hpp"

namespace wavepatch::detail {

/// Watches the names of all ranks' files until they are whole. False if one never will be, or if
/// the caller now waits for the step, since it can then ask the other ranks.
bool await_files(const StepFiles& files, const Part& part, Background& background);

}  // namespace wavepatch::detail
