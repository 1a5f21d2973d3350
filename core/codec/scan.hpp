#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>

#include "core/codec/bound.hpp"

// Vectorised sweeps over packed samples.
namespace wavepatch::detail {

/// Rows of packed samples, which start `stride` bytes apart.
struct SampleRows {
  const std::byte* first = nullptr;
  std::int64_t length = 0;
  std::int64_t count = 1;
  std::int64_t stride = 0;
};

/// Without NaN, infinities and the fill value. 64-bit integers are rounded outwards.
Interval scan_range(Type type, const std::byte* samples, std::int64_t count,
                    const std::optional<SampleBits>& fill);

/// The same for the floats that lie strictly inside `limits`, whose ends the type can hold.
Interval scan_range_inside(Type type, const SampleRows& rows, const std::optional<SampleBits>& fill,
                           const Interval& limits);

/// Sets `flags` to 1 where `decoded` cannot stand for `original`, and to 0 elsewhere.
template <class T>
void flag_misses(const T* original, const T* decoded, std::int64_t count, const Bound<T>& bound,
                 std::uint8_t* flags);

/// Sets `flags` to 1 for the samples that are not regular, and to 0 elsewhere.
template <class T>
void flag_irregular(const T* samples, std::int64_t count, const Bound<T>& bound,
                    std::uint8_t* flags);

/// Whether all samples are regular.
template <class T>
bool none_missing(const T* samples, std::int64_t count, const Bound<T>& bound) {
  std::array<std::uint8_t, 4096> irregular{};
  for (std::int64_t first = 0; first < count; first += std::ssize(irregular)) {
    const std::int64_t size = std::min<std::int64_t>(std::ssize(irregular), count - first);
    flag_irregular(samples + first, size, bound, irregular.data());
    if (std::memchr(irregular.data(), 1, size) != nullptr) return false;
  }
  return true;
}

}  // namespace wavepatch::detail
