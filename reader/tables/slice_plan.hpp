#pragma once

#include "reader/tables/conditions.hpp"

namespace wavepatch::detail {

/// What to read of one file.
struct FileSlices {
  std::size_t file = 0;
  /// By leaf; empty ones are not read.
  std::vector<Slice> slices{};
};

/// The leaves' sizes, with 0 for those whose ranges rule them out.
std::vector<std::int64_t> candidate_leaves(const StoredTable& table, TableFile& file,
                                           std::span<const Condition> conditions);

/// The leaves that may hold rows of the query, and the part of each that is in its range.
/// It reads indexes, and only of files that the query reaches.
std::vector<FileSlices> plan_slices(const StoredTable& table, const TableQuery& query,
                                    std::span<const Condition> conditions);

/// These rows of the table's order, from its overview.
std::vector<FileSlices> plan_overview(const StoredTable& table, const Slice& rows);

/// Appends the rows of `plan` that pass `conditions` to `rows`, whose columns say which
/// fields are read. After an Error they are as they were.
void read_slices(const StoredTable& table, std::span<const FileSlices> plan,
                 std::span<const Condition> conditions, Rows& rows);

}  // namespace wavepatch::detail
