#pragma once

#include "measure/compare/findings.hpp"

// Finds the rows of two tables that belong together, whatever their order. The pairs are then
// measured like any others, so a poor pairing can fail a comparison, and can never pass one.
namespace wavepatch::measure {

/// What tells rows apart.
struct RowKeys {
  /// By row, of the values that have to be the same.
  Both<std::vector<std::uint64_t>> hashes;
  /// By row, the values that may differ, side by side.
  Both<std::vector<double>> places{};
  /// By how much each of those may.
  std::vector<double> reach{};
  /// Without it, the nearest row is taken however far it is.
  bool is_limited = true;

  /// Of fields with the same components on both sides.
  static RowKeys of(const std::vector<Both<const Samples*>>& fields, Both<std::int64_t> rows);
  /// Rows have to agree in the `exact` fields, and are then paired by their positions alone.
  static RowKeys nearest(const std::vector<Both<const Samples*>>& exact,
                         const Both<const Samples*>& position);
};

std::uint64_t mixed(std::uint64_t hash, std::uint64_t more);

constexpr std::int64_t kUnpaired = -1;

/// `partners` has, for each row of the first table, a row of the second or kUnpaired. This pairs as
/// many more as the keys allow, and returns how many are left.
std::int64_t pair_rows(const RowKeys& keys, std::vector<std::int64_t>& partners);

/// For sets of the same size: each particle's partner in the second.
std::vector<std::int64_t> pair_particles(const std::vector<Both<const Samples*>>& fields);

}  // namespace wavepatch::measure
