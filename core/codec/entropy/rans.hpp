#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/codec/entropy/tables.hpp"

// Interleaved rANS over blocks of values. Value i belongs to coder i mod `lanes`. The words are a
// stack that all coders share: the encoder goes backwards and pushes, the decoder pops.
namespace wavepatch::detail::entropy {

struct Coders {
  int lanes = 1;
  alignas(64) std::array<std::int32_t, kBlock> states{};
  /// The ends of the stack, in a Buffer: one block may go below `bottom` before it is noticed.
  std::uint16_t* bottom = nullptr;
  std::uint16_t* top = nullptr;
  /// Where the escape symbol stood, in the order of coding.
  std::vector<std::uint32_t> escapes;
};

using Classes = std::span<const std::uint8_t>;

/// A block's class is the bit length of the sum of its zigzagged values.
void classify_blocks(const std::int32_t* values, std::span<std::uint8_t> classes);

// These take the vectorised path for 32 and 64 lanes.
void encode_blocks(const std::int32_t* values, Classes classes, Coders& coders);
void decode_blocks(std::int32_t* values, Classes classes, Coders& coders);

void encode_blocks_scalar(const std::int32_t* values, Classes classes, Coders& coders);
void decode_blocks_scalar(std::int32_t* values, Classes classes, Coders& coders);

}  // namespace wavepatch::detail::entropy
