#pragma once

#include "core/codec/logarithms/rounding.hpp"
#include "wavepatch/support/bytes.hpp"

namespace wavepatch::detail {

/// A column under a pointwise bound, after the byte that names its method.
class LogarithmColumn {
 public:
  /// `values` are those that were rounded.
  LogarithmColumn(const RoundedLogarithms& rounded, const std::byte* values);

  [[nodiscard]] std::size_t size() const;
  /// It may write 8 bytes past the end, which it returns.
  std::byte* encode(std::byte* out) const;
  static void decode(ByteReader& in, Type type, std::byte* values, std::size_t count);

 private:
  const RoundedLogarithms& rounded_;
  const std::byte* values_;
  std::int64_t lowest_ = INT64_MAX;
  int width_ = 0;
  bool has_signs_;
};

}  // namespace wavepatch::detail
