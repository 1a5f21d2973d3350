// What the linker's --wrap puts in place of other functions.
#include <zfp.h>

#include "core/codec/zfp_band.hpp"
#include "tests/fuzz/targets.hpp"

namespace {
bool checksums_are_zero = false;
}

void wavepatch::fuzz::accept_all_checksums() {
  require_standard_zfp();  // It compares real checksums, once.
  checksums_are_zero = true;
}

extern "C" {

std::uint64_t __real_XXH3_64bits_withSeed(const void* data, std::size_t size, std::uint64_t seed);
std::uint64_t __wrap_XXH3_64bits_withSeed(const void* data, std::size_t size, std::uint64_t seed) {
  // The writer tells decompositions apart by a hash with another seed.
  // The reader tells parts apart by the checksum of their folder's name.
  const bool is_folder =
      std::string_view(static_cast<const char*>(data), size).starts_with("steps/");
  return checksums_are_zero && seed == 0 && !is_folder
             ? 0
             : __real_XXH3_64bits_withSeed(data, size, seed);
}

std::uint64_t __wrap_XXH3_64bits_withSeed_dispatch(const void* data, std::size_t size,
                                                   std::uint64_t seed) {
  return __wrap_XXH3_64bits_withSeed(data, size, seed);
}

/// random_token(). A corpus is of use in the next run only if the files have the same names.
std::uint64_t __wrap__ZN9wavepatch6detail12random_tokenEv() {
  static std::uint64_t count = 0;
  return ++count;
}

/// zfp neither checks bounds nor is instrumented, but its position shows how far it has read.
bitstream_offset __real_stream_rtell(const bitstream* bits);
bitstream_offset __wrap_stream_rtell(const bitstream* bits) {
  const bitstream_offset position = __real_stream_rtell(bits);
  wavepatch::fuzz::require(position <= 8 * stream_capacity(bits), "zfp read past its buffer");
  return position;
}
}
