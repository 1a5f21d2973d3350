#include "wavepatch/support/checksum.hpp"

#include <xxhash.h>

// It turns the call below into one that picks the widest vectors that the processor has.
#ifdef WAVEPATCH_XXHASH_DISPATCH
#include <xxh_x86dispatch.h>
#endif

namespace wavepatch::detail {

std::uint64_t checksum(ByteSpan bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace wavepatch::detail
