#pragma once

#include "convert/arrays/array_layout.hpp"

namespace wavepatch::convert {

/// Whether the samples of a little-endian layout look like noise, and like a field once their bytes
/// are reversed. Where both orders make sense, or neither does, the answer is no. It reads at most
/// 64 MiB of the file for each of the first three components.
bool looks_big_endian(const detail::File& file, const ArrayLayout& layout);

}  // namespace wavepatch::convert
