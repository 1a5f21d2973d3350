#pragma once

#include <cstdint>
#include <optional>

#include "wavepatch/support/sample.hpp"

// Between samples and the base-2 logarithms of their magnitudes, with the same bits on every
// machine. The logarithm of a zero is minus infinity, and plus infinity stands for a missing
// sample.
namespace wavepatch::detail {

/// Signs are bits, from the lowest of the first word. They are 1 for a negative sample.
inline std::size_t sign_words(std::int64_t count) {
  return (count + 63) / 64;
}

struct LogTransform {
  Type type = Type::float32;
  /// Samples outside it count as missing. Its ends come back exactly.
  Interval range{};
  std::optional<SampleBits> fill{};

  /// How far a logarithm may be off under that bound. It is not above 0 if the bound is too fine.
  [[nodiscard]] double tolerance_for(double pointwise) const;

  /// The ends of the range are moved outwards by the `tolerance`, so that they are clamped back.
  void forward(const std::byte* samples, std::int64_t count, double tolerance, double* logarithms,
               std::uint64_t* signs) const;
  /// `samples` may start where `logarithms` does.
  void inverse(const double* logarithms, const std::uint64_t* signs, std::int64_t count,
               std::byte* samples) const;
  /// Sets `flags` to 1 where `decoded` cannot stand for `original`, and to 0 elsewhere.
  void flag_misses(const std::byte* original, const std::byte* decoded, std::int64_t count,
                   double pointwise, std::uint8_t* flags) const;
};

}  // namespace wavepatch::detail
