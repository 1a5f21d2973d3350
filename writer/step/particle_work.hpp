#pragma once

#include <cstdint>
#include <vector>

#include "core/particles/column_codec.hpp"

namespace wavepatch::detail {

/// One component of one field. A particle's *record* has all of them, packed, the position first.
struct Column {
  int field = 0;
  std::size_t offset = 0;
  std::size_t width = 0;
  ColumnCoding coding{};
  double relative_tolerance = 0;
};

struct Strided {
  const std::byte* first = nullptr;
  std::int64_t stride = 0;

  [[nodiscard]] const std::byte* at(std::int64_t index) const { return first + index * stride; }
};

/// Consecutive particles for which each column lies in one array.
struct Segment {
  /// So that two bytes number a particle.
  static constexpr std::int64_t kLongest = 1 << 16;

  std::int64_t start = 0;
  std::int64_t count = 0;
  std::vector<Strided> columns;
};

/// A particle set on its way to the files.
struct ParticleWork {
  int set = 0;
  int dimensions = 3;
  std::size_t record_bytes = 0;
  std::vector<Column> columns;
  /// The column that hides particles where it has `hiding_bit`, if that is not 0.
  std::size_t mask_column = 0;
  std::uint8_t hiding_bit = 0;
  /// This rank's particles.
  std::vector<Segment> segments;

  [[nodiscard]] std::int64_t local_count() const {
    return segments.empty() ? 0 : segments.back().start + segments.back().count;
  }
};

}  // namespace wavepatch::detail
