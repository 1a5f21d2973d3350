#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "wavepatch/error.hpp"
#include "wavepatch/field.hpp"

// Queries of a table, and what they give.
namespace wavepatch {

/// Places in a table's level-of-detail order, from `first` up to, but not including, `end`. The
/// first n rows are a fair sample of the whole table, and the same one for every reader.
struct RowRange {
  std::int64_t first = 0;
  std::int64_t end = std::numeric_limits<std::int64_t>::max();
};

/// Keeps the rows whose value lies from `min` to `max`, both included. NaN and the fill value
/// never do.
struct ValueFilter {
  std::string field;
  Number min = -Bounds::kFar;
  Number max = Bounds::kFar;
  /// From 0, or kMagnitude. It is needed if the field has several.
  std::optional<int> component{};
};

/// Selects the rows that meet all its conditions.
struct TableQuery {
  RowRange range{};
  /// In 2D, z does not count.
  Bounds bounds{};
  std::vector<ValueFilter> filters{};
  /// Those to return; none means all.
  std::vector<std::string> fields{};
  /// Readers that differ only in `part` get each row once between them. Which one gets it
  /// does not depend on `range`.
  int part = 0;
  int parts = 1;
};

struct TableColumn {
  std::string name;
  Type type = Type::float32;
  int components = 1;
  /// By row, with the components side by side.
  std::vector<std::byte> bytes;
  /// In an unstructured mesh, whether the rows are its points or its cells.
  Centering centering = Centering::point;
};

/// Rows that were read. Every column has them in the same order.
struct Rows {
  std::int64_t count = 0;
  std::vector<TableColumn> columns;

  /// Throws unless there is such a column, of that type.
  [[nodiscard]] const TableColumn& column(std::string_view name, Type type) const&;
  template <class T>
  [[nodiscard]] std::span<const T> values(std::string_view name) const& {
    const std::vector<std::byte>& bytes = column(name, type_of<T>()).bytes;
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }
  template <class T>
  void values(std::string_view name) const&& = delete;
};

}  // namespace wavepatch
