#pragma once

#include "convert/pipeline/file_format.hpp"

namespace wavepatch::convert {

/// Each time of the inputs is a step. Collective.
std::unique_ptr<InputSource> open_netcdf(const Job& job);

}  // namespace wavepatch::convert
