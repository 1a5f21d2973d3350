#pragma once

#include <filesystem>

#include "writer/file_plan.hpp"

namespace wavepatch::detail {

/// The third phase: moves the chunks to their aggregators, which write the data files into
/// `directory`, and records the files in the metadata. Collective.
void aggregate(const Ranks& ranks, StepWork& work, const FilePlan& plan,
               const std::filesystem::path& directory, const WriteOptions& options);

}  // namespace wavepatch::detail
