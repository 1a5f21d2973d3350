#pragma once

#include <array>
#include <cstdint>

#include "wavepatch/support/bytes.hpp"

// Numbers of 0 to 63 bits, one after the other from the lowest bit of the first byte.
namespace wavepatch::detail {

inline std::size_t packed_size(std::size_t count, int width) {
  return (count * width + 7) / 8;
}

/// Writes `number(i)` for each i, and up to 8 bytes past the end, which it returns.
template <class Number>
std::byte* pack_bits(std::size_t count, int width, std::byte* out, const Number& number) {
  std::byte* const end = out + packed_size(count, width);
  std::uint64_t word = 0;
  int used = 0;
  for (std::size_t i = 0; i < count && width > 0; ++i) {
    const std::uint64_t value = number(i);
    word |= value << used;
    std::memcpy(out, &word, sizeof word);
    used += width;
    const bool full = used >= 64;
    used &= 63;
    out += full ? 8 : 0;
    word = full ? value >> (width - used) : word;
  }
  std::memcpy(out, &word, sizeof word);
  return end;
}

/// Calls `take(i, number)` for each number.
template <class Take>
void unpack_bits(ByteReader& in, std::size_t count, int width, const Take& take) {
  expect(width < 64, "packed numbers are too wide");
  const ByteSpan bytes = in.take(packed_size(count, width));
  const std::uint64_t mask = (std::uint64_t{1} << width) - 1;
  const auto number_at = [&](const std::byte* from, std::size_t bit) {
    const std::uint64_t ninth = load<std::uint8_t>(from + bit / 8 + 8);
    return (load<std::uint64_t>(from + bit / 8) >> bit % 8 | ninth << 1 << (63 - bit % 8)) & mask;
  };
  std::size_t i = 0;
  for (; i < count && i * width / 8 + 9 <= bytes.size(); ++i) {
    take(i, number_at(bytes.data(), i * width));
  }
  if (i == count) return;
  std::array<std::byte, 24> tail{};
  const std::size_t skipped = i * width / 8;
  std::ranges::copy(bytes.subspan(skipped), tail.begin());
  for (; i < count; ++i) take(i, number_at(tail.data(), i * width - 8 * skipped));
}

}  // namespace wavepatch::detail
