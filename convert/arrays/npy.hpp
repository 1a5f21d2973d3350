#pragma once

#include <optional>
#include <string>

#include "convert/arrays/array_layout.hpp"
#include "wavepatch/support/file.hpp"

// NumPy's .npy header. An array is [z, y, x], or [z, y, x, component].
namespace wavepatch::convert {

/// `components` says that the last axis holds that many.
ArrayLayout read_npy_header(const detail::File& file, std::optional<int> components);

/// N or N x C values, as N samples along x.
ArrayLayout read_npy_column_header(const detail::File& file, bool is_position);

/// Of each header that is written, whatever the sizes, so that it can be written last.
constexpr std::size_t kNpyHeaderBytes = 128;

std::string npy_header(const ArrayLayout& layout);
/// For any shape, so it may be longer.
std::string npy_header(Type type, bool is_complex, const std::vector<std::int64_t>& shape);

}  // namespace wavepatch::convert
