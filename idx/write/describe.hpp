#pragma once

#include <optional>

#include "idx/format/header.hpp"
#include "wavepatch/idx_writer.hpp"
#include "wavepatch/support/ranks.hpp"
#include "writer/step/step_work.hpp"

// From what the caller describes to what the .idx file will say.
namespace wavepatch::idx {

/// Checks them, and that the ranks agree. Collective.
void declare_options(const detail::Ranks& ranks, const std::filesystem::path& path,
                     const IdxOptions& options);

/// Makes the checks of the patch writer, and refuses what IDX cannot hold. Collective.
detail::StepWork declare_step(const detail::Ranks& ranks, const OutputStep& step);

/// The folder, beside the .idx file, that has a folder for each step.
std::string folder_name(const std::filesystem::path& path);

/// The header that lists `step`, and the steps of `earlier` if there is one.
Header next_header(const std::optional<Header>& earlier, const StepInfo& step,
                   const std::filesystem::path& path, const IdxOptions& options);

/// The place of a field in the header, which has it.
int field_number(const Header& header, const std::string& name);

}  // namespace wavepatch::idx
