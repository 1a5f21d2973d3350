#pragma once

#include <filesystem>

#include "writer/ranks/ranks.hpp"
#include "writer/step/step_work.hpp"

// Checks what each rank was told, and that the ranks agree. Collective.
namespace wavepatch::detail {

void declare_options(const Ranks& ranks, const std::filesystem::path& path,
                     const WriteOptions& options);

/// The grids and fields that any rank declares, with this rank's boxes.
StepWork declare_step(const Ranks& ranks, const OutputStep& step, const WriteOptions& options);

}  // namespace wavepatch::detail
