#pragma once

#include <cstdint>
#include <vector>

#include "core/format/part.hpp"
#include "core/format/stored_samples.hpp"
#include "core/tables/column_codec.hpp"
#include "wavepatch/error_bound.hpp"

namespace wavepatch::detail {

/// One component of one field. A row's *record* has all of them, packed, the position first.
struct Column {
  int field = 0;
  std::size_t offset = 0;
  std::size_t width = 0;
  ColumnCoding coding{};
  ErrorBound bound{};
};

struct Strided {
  const std::byte* first = nullptr;
  std::int64_t stride = 0;

  [[nodiscard]] const std::byte* at(std::int64_t index) const { return first + index * stride; }
};

/// Consecutive rows for which each column lies in one array.
struct Segment {
  /// So that two bytes number a row.
  static constexpr std::int64_t kLongest = 1 << 16;

  std::int64_t start = 0;
  std::int64_t count = 0;
  std::vector<Strided> columns;
};

/// A table on its way to the files.
struct TableWork {
  /// Its place in the part.
  int number = 0;
  TableNouns nouns;
  int dimensions = 3;
  std::size_t record_bytes = 0;
  std::vector<Column> columns;
  /// The column that hides rows where it has `hiding_bit`, if that is not 0.
  std::size_t mask_column = 0;
  std::uint8_t hiding_bit = 0;
  /// This rank's rows.
  std::vector<Segment> segments;
  /// By field, if the rows come from a stored table instead.
  std::vector<std::shared_ptr<const StoredSamples>> stored;

  [[nodiscard]] std::int64_t local_count() const {
    return segments.empty() ? 0 : segments.back().start + segments.back().count;
  }
};

}  // namespace wavepatch::detail
