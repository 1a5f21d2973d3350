#pragma once

#include <vector>

#include "core/codec/logarithms/transform.hpp"

namespace wavepatch::detail {

/// Values whose logarithms are multiples of a step. This is how a pointwise bound is kept where
/// what a value reads as must depend on nothing but itself.
struct RoundedLogarithms {
  /// The multiple of a zero.
  static constexpr std::int64_t kZero = INT64_MIN;

  LogTransform transform;
  double step = 0;
  std::vector<std::int64_t> multiples{};
  std::vector<std::uint64_t> signs{};
  /// The places of the values that have to be stored as they are. Their multiples are kZero.
  std::vector<std::uint32_t> exceptions{};

  /// Changes the aligned `values` to what they decode to. It does nothing if the bound is too fine.
  static std::optional<RoundedLogarithms> of(const LogTransform& transform, double pointwise,
                                             std::byte* values, std::size_t count);

  [[nodiscard]] bool is_negative(std::size_t i) const { return (signs[i / 64] >> i % 64 & 1) != 0; }
  void set_negative(std::size_t i, bool is) { signs[i / 64] |= std::uint64_t{is} << i % 64; }
  /// Without the exceptions.
  void decode(std::byte* values) const;
};

}  // namespace wavepatch::detail
