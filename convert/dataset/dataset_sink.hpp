#pragma once

#include "convert/pipeline/file_format.hpp"

namespace wavepatch::convert {

/// All steps are committed together. Collective.
Summary write_dataset(const Job& job, InputSource& source);

}  // namespace wavepatch::convert
