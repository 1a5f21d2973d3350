#pragma once

#include "reader/step/stored_part.hpp"
#include "wavepatch/table.hpp"

namespace wavepatch::detail {

class StoredTable {
 public:
  StoredTable(std::shared_ptr<const StoredPart> part, int number)
      : part_(std::move(part)), number_(number) {}

  [[nodiscard]] const Table& table() const { return part_->part().tables[number_]; }
  [[nodiscard]] const TableInfo& info() const { return table().info; }
  [[nodiscard]] TableFile& file(std::size_t number) const {
    return part_->table_file(number_, number);
  }
  [[nodiscard]] int threads() const { return part_->context().reading_threads(); }
  /// Throws, naming those that there are, if there is no such field.
  [[nodiscard]] int field_number(std::string_view name) const;

  /// Appends to `rows`, which is new or has the same columns. After an Error it is as it was.
  void read(const TableQuery& query, Rows& rows) const;
  /// The same rows in another order, and shared among the parts in another way. They come from the
  /// overview if it has them. The query has no conditions.
  [[nodiscard]] Rows read_for_picture(const TableQuery& query) const;

 private:
  std::shared_ptr<const StoredPart> part_;
  int number_;
};

/// Throws unless there is such a column, of that type.
const TableColumn& find_column(const std::vector<TableColumn>& columns, std::string_view name,
                               Type type);

}  // namespace wavepatch::detail
