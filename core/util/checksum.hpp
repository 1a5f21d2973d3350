#pragma once

#include <xxhash.h>

#include <cstdint>

#include "core/util/bytes.hpp"

namespace wavepatch::detail {

inline std::uint64_t checksum(ByteSpan bytes, std::uint64_t seed = 0) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

/// Chunks can be a few bytes long, so they carry half a checksum.
inline std::uint32_t chunk_checksum(ByteSpan bytes) {
  return static_cast<std::uint32_t>(checksum(bytes));
}

}  // namespace wavepatch::detail
