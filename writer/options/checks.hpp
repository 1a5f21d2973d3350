#pragma once

#include "wavepatch/support/option_names.hpp"

namespace wavepatch::detail {

// Each throws ErrorKind::invalid_argument.
void check_options(const WriteOptions& options);
void check_options(const FieldOptions& options);

}  // namespace wavepatch::detail
