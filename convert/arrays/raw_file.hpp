#pragma once

#include <bit>
#include <optional>

#include "convert/arrays/array_layout.hpp"

// Files that say nothing about their samples: plain dumps, and Fortran's sequential records.
namespace wavepatch::convert {

/// What the user has said.
struct RawOptions {
  std::optional<std::uint64_t> offset{};
  std::optional<std::endian> endian{};
};

/// Adds the place and the byte order to a layout that has its type and sizes. Throws unless the
/// samples fill the rest of the file, or a whole Fortran record.
ArrayLayout locate_raw_samples(const detail::File& file, ArrayLayout layout,
                               const RawOptions& options);

}  // namespace wavepatch::convert
