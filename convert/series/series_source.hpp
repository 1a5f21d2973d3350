#pragma once

#include "convert/pipeline/input_source.hpp"

namespace wavepatch::convert {

/// The steps of all the request's inputs, which `format` opens one at a time. Collective.
std::unique_ptr<InputSource> open_series(const Job& job, const FileFormat& format);

}  // namespace wavepatch::convert
