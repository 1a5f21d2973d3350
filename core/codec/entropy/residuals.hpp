#pragma once

#include <cstdint>
#include <vector>

#include "core/codec/entropy/rans.hpp"
#include "wavepatch/support/buffer.hpp"
#include "wavepatch/support/bytes.hpp"

// Codes signed integers in blocks of 64. Each block names one of a few fixed distributions,
// so the coder follows local roughness, skips flat areas and stores no tables.
namespace wavepatch::detail {

/// Lossy methods keep their residuals below this, so that a float holds them exactly.
constexpr std::int32_t kResidualLimit = 1 << 24;

// `values` lies in a Buffer: both calls write up to a block past `count`.
void put_residuals(Bytes& out, std::int32_t* values, std::size_t count, Buffer& scratch);
void get_residuals(ByteReader& in, std::int32_t* values, std::size_t count, Buffer& scratch);

/// Decodes a list a stretch at a time. `in` and `scratch` are its own until all are taken.
class ResidualReader {
 public:
  ResidualReader(ByteReader& in, std::size_t count, Buffer& scratch);

  /// Puts the next `count` at `values`, and overwrites up to a block after them.
  void take(std::int32_t* values, std::size_t count);

 private:
  ByteReader& in_;
  std::vector<std::uint8_t> classes_;
  std::size_t next_block_ = 0;
  bool all_zero_;
  entropy::Coders coders_;
  /// What was decoded with the last block and not taken.
  std::array<std::int32_t, entropy::kBlock> spare_{};
  std::size_t spares_ = 0;
};

}  // namespace wavepatch::detail
