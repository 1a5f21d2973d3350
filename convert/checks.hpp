#pragma once

#include "convert/pipeline/input_source.hpp"

namespace wavepatch::convert {

/// Throws UsageError if the format is null, or the options do not suit it.
void check_input(const Request& request, const FileFormat* format);
/// Throws UsageError if a format is null, or the formats and the options do not go together.
void check_formats(const Request& request, const FileFormat* input, const FileFormat* output);
/// Throws if OUT seems to be the last name of a shell's pattern, which was meant as an input.
void refuse_input_as_output(const Request& request, const FileFormat* input);
/// Throws if a file would lack steps, meshes or variables of the dataset that the request has not
/// left out.
void refuse_losses(const Job& job, const InputSource& source);

}  // namespace wavepatch::convert
