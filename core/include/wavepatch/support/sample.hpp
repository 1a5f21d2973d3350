#pragma once

#include <array>
#include <bit>
#include <cstring>
#include <optional>
#include <string>

#include "wavepatch/support/text.hpp"
#include "wavepatch/types.hpp"

namespace wavepatch::detail {

static_assert(std::endian::native == std::endian::little, "wavepatch needs a little-endian host");

/// Calls `work` with a zero of the C++ type that `type` names.
template <class Work>
auto with_type(Type type, const Work& work) {
  switch (type) {
    // NOLINTBEGIN(bugprone-branch-clone): the branches differ in type.
    case Type::int8:
      return work(std::int8_t{});
    case Type::uint8:
      return work(std::uint8_t{});
    case Type::int16:
      return work(std::int16_t{});
    case Type::uint16:
      return work(std::uint16_t{});
    case Type::int32:
      return work(std::int32_t{});
    case Type::uint32:
      return work(std::uint32_t{});
    case Type::int64:
      return work(std::int64_t{});
    case Type::uint64:
      return work(std::uint64_t{});
    case Type::float32:
      return work(float{});
    case Type::float64:
      return work(double{});
      // NOLINTEND(bugprone-branch-clone)
  }
  reject("invalid sample type ", static_cast<int>(type));
}

/// Calls `work` with a zero of the unsigned type that is `bytes` wide.
template <class Work>
auto with_width(std::size_t bytes, const Work& work) {
  if (bytes == 1) return work(std::uint8_t{});
  if (bytes == 2) return work(std::uint16_t{});
  if (bytes == 4) return work(std::uint32_t{});
  return work(std::uint64_t{});
}

inline bool is_float(Type type) {
  return type == Type::float32 || type == Type::float64;
}

template <class T>
T load(const void* address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

/// One sample's bytes, in the low bytes of a word.
using SampleBits = std::uint64_t;

template <class T>
SampleBits bits_of(T value) {
  SampleBits bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  return bits;
}

template <class T>
T from_bits(SampleBits bits) {
  return load<T>(&bits);
}

/// Floats are rounded to the type. Throws if the type has no such value.
SampleBits to_sample(const Number& number, Type type);
Number to_number(SampleBits bits, Type type);
std::string to_text(const Number& number);
/// What a gap reads as: the fill value, else NaN, or 0 for integers.
SampleBits gap_value(Type type, const std::optional<SampleBits>& fill);

}  // namespace wavepatch::detail
