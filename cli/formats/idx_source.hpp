#pragma once

#include <memory>

#include "cli/arguments.hpp"
#include "cli/source.hpp"
#include "idx/reader.hpp"

namespace wavepatch::cli {

/// The fields of a step that the arguments select.
Source select_from_idx(const std::shared_ptr<idx::Reader>& reader, std::int64_t step,
                       const Arguments& arguments);

/// Throws unless every block of those fields can be read.
void check_idx_step(idx::Reader& reader, std::int64_t step, const Arguments& arguments);

}  // namespace wavepatch::cli
