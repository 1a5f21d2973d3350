#pragma once

#include "core/tables/sample_order.hpp"
#include "reader/step/indexed_file.hpp"

namespace wavepatch::detail {

/// Knows what the sections and chunks in the file of a table hold. Thread-safe.
class TableFile : public IndexedFile {
 public:
  struct Layout {
    std::vector<std::int64_t> leaves;
    std::vector<ChunkShape> chunks;
  };
  /// Gets a chunk's place in the list that was asked for, a component, and its values.
  using Visit = std::function<void(std::size_t, int, const std::byte*)>;

  TableFile(ReadContext& context, const TableInfo& table, const TableFileInfo& info,
            const FileRecord& record, std::string name)
      : IndexedFile(context, record, std::move(name)), table_(table), info_(info) {}

  const Layout& layout();
  /// By leaf, and then by component and for the magnitude. Infinities count.
  const std::vector<Interval>& ranges(int field);
  /// By chunk.
  const std::vector<ChunkPlace>& places(int field);

  void decode(int field, std::span<const std::size_t> chunks, const Visit& visit);

 private:
  const TableInfo& table_;
  const TableFileInfo& info_;
  Layout layout_;
};

}  // namespace wavepatch::detail
