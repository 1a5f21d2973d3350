#pragma once

#include "reader/tables/stored_table.hpp"

namespace wavepatch::detail {

/// A closed interval that one component must lie in: a filter, or one axis of a query's bounds.
struct Condition {
  int field = 0;
  /// The number of components stands for the magnitude, as among a leaf's ranges.
  int component = 0;
  Number min;
  Number max;

  /// Rounded to doubles, which a stored range meets if any of its values passes.
  [[nodiscard]] Interval rounded() const;
  /// Clears the flag of each value that fails, comparing exactly.
  void apply(Type type, const std::optional<SampleBits>& fill, const std::byte* values,
             std::span<std::uint8_t> flags) const;
};

/// Checks a filter on the field with that number.
Condition condition_of(const FieldInfo& field, int number, const ValueFilter& filter);

/// Checks the query. It leaves out bounds that every row is inside.
std::vector<Condition> conditions_of(const StoredTable& table, const TableQuery& query);

}  // namespace wavepatch::detail
