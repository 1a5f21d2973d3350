#pragma once

#include "convert/pipeline/file_format.hpp"
#include "idx/reader.hpp"

namespace wavepatch::convert {

std::vector<std::int64_t> step_numbers(const idx::Header& header);
std::unique_ptr<InputSource> open_idx(const Job& job);

}  // namespace wavepatch::convert
