#pragma once

#include <map>

#include "wavepatch/support/ranks.hpp"
#include "writer/files/step_files.hpp"
#include "writer/tables/leaves.hpp"

namespace wavepatch::detail {

/// Copies the first rows of a table with many files into one more, for a first picture.
class TableOverviewWriter {
 public:
  /// The counts of the table's files are known.
  TableOverviewWriter(const TableWork& work, Table& table);

  /// For each file that this rank writes.
  void take_rows(int file, const std::byte* records, const Leaves& leaves);
  /// Collective.
  void write(const Ranks& ranks, StepFiles& output);

 private:
  [[nodiscard]] Bytes in_order(ByteSpan by_file) const;

  const TableWork& work_;
  Table& table_;
  std::int64_t count_ = 0;
  // By file.
  std::vector<std::int64_t> sizes_;
  std::vector<std::int64_t> shares_;
  std::map<int, Bytes> taken_;
};

/// Collective. Tells all ranks of the overview that rank 0 has written, if it has.
void share_overview(const Ranks& ranks, Table& table);

}  // namespace wavepatch::detail
