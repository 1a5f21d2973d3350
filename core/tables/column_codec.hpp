#pragma once

#include <optional>

#include "wavepatch/support/buffer.hpp"
#include "wavepatch/support/bytes.hpp"

// One component of a chunk of rows. They are shuffled, so there is no order to predict from;
// what they share is a narrow range, and each value is stored as its distance from the lowest.
namespace wavepatch::detail {

struct ColumnCoding {
  Type type = Type::float32;
  Codec codec = Codec::interp;
  /// 0 is lossless.
  double tolerance = 0;
  std::optional<SampleBits> fill{};
  /// With a tolerance, values inside it stay inside, and all others come back exactly.
  Interval range{};
  /// From choose_step().
  double step = 0;
  /// If above 0, the bound is this fraction of each value's magnitude, and there is no step.
  double pointwise = 0;
};

/// The room that encode_column() needs. Outside a Buffer, add 8 bytes.
inline std::size_t largest_column(Type type, std::size_t count) {
  return 1 + count * size_of(type);
}

/// Changes `values` to what they decode to. Returns the end of what it wrote to `out`.
std::byte* encode_column(const ColumnCoding& coding, std::byte* values, std::size_t count,
                         std::byte* out, Buffer& scratch);

/// The values, in `in`'s bytes or in `scratch`. They need not be aligned.
const std::byte* decode_column(ByteReader& in, Type type, std::size_t count, Buffer& scratch);

}  // namespace wavepatch::detail
