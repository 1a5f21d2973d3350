#pragma once

#include "wavepatch/support/buffer.hpp"
#include "wavepatch/support/bytes.hpp"

namespace wavepatch::detail {

/// A strided array of floats that the zfp library codes in fixed-accuracy mode.
struct ZfpBand {
  Type type;
  void* first;
  Index3 size;
  Index3 strides;  ///< In samples.
  /// zfp's tolerance is 2^exponent.
  int exponent;
};

void put_band(Bytes& out, const ZfpBand& band, Buffer& scratch);
void get_band(ByteReader& in, const ZfpBand& band, Buffer& scratch);

/// Throws if the zfp library was built with options that change its streams or their values.
void require_standard_zfp();

}  // namespace wavepatch::detail
