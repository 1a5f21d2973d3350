#pragma once

#include "convert/pipeline/step_source.hpp"

namespace wavepatch::convert {

/// Throws UsageError if a format is null, or the formats and the options do not go together.
void check_formats(const Request& request, const FileFormat* input, const FileFormat* output);
/// Throws UsageError if the name says that it is a dataset of a format that only `convert` reads.
void refuse_foreign_dataset(const std::string& path);

/// Throws if a file would lack steps or meshes of the dataset that the request has not left out.
void refuse_losses(const Job& job, const StepSource& source);

}  // namespace wavepatch::convert
