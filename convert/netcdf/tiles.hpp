#pragma once

#include "convert/libraries/slab_parts.hpp"

// Arrays of any shape, in parts of bounded size.
namespace wavepatch::convert::netcdf {

/// A few megabytes. Edges that are cut are powers of two, like those of patches.
Shape tile_for(const Shape& shape, std::size_t value_bytes, bool keeps_last_axis = false);

using ReadSlab = std::function<void(const detail::Slab&, void* out)>;

/// Of the values of an array, or of its texts.
std::uint64_t checksum_of(const VariableInfo& array, const ReadSlab& read,
                          bool keeps_last_axis = false);

}  // namespace wavepatch::convert::netcdf
