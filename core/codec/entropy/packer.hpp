#pragma once

#include <zstd.h>

#include <memory>
#include <span>

#include "wavepatch/support/buffer.hpp"
#include "wavepatch/support/bytes.hpp"

namespace wavepatch::detail {

/// Stores bytes of a known length as nothing (all zero), as a zstd frame or as they are.
class Packer {
 public:
  void put(Bytes& out, ByteSpan bytes);
  void get(ByteReader& in, std::span<std::byte> bytes);

 private:
  struct Free {
    void operator()(ZSTD_CCtx* context) const { ZSTD_freeCCtx(context); }
    void operator()(ZSTD_DCtx* context) const { ZSTD_freeDCtx(context); }
  };
  std::unique_ptr<ZSTD_CCtx, Free> compressor_;
  std::unique_ptr<ZSTD_DCtx, Free> decompressor_;
  Buffer frame_;
};

/// True if the bytes are repeats of their first `period`.
inline bool repeats(ByteSpan bytes, std::size_t period) {
  return bytes.size() <= period ||
         std::memcmp(bytes.data(), bytes.data() + period, bytes.size() - period) == 0;
}

inline bool all_zero(ByteSpan bytes) {
  return bytes.empty() || (bytes[0] == std::byte{0} && repeats(bytes, 1));
}

}  // namespace wavepatch::detail
