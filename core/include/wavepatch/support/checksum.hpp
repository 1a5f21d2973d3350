#pragma once

#include <cstdint>

#include "wavepatch/support/bytes.hpp"

namespace wavepatch::detail {

/// XXH3-64.
std::uint64_t checksum(ByteSpan bytes, std::uint64_t seed = 0);

/// Chunks can be a few bytes long, so they carry half a checksum.
inline std::uint32_t chunk_checksum(ByteSpan bytes) {
  return static_cast<std::uint32_t>(checksum(bytes));
}

}  // namespace wavepatch::detail
