#pragma once

#include "writer/files/step_files.hpp"
#include "writer/tables/chunk_encoder.hpp"

namespace wavepatch::detail {

/// Turns the records that an aggregator has of a file into that file.
class TableFileWriter {
 public:
  /// `table` gets the ranges and sizes of the files that this rank writes.
  TableFileWriter(const TableWork& work, TableInfo& table, int threads)
      : work_(work), table_(table), threads_(threads) {}

  void encode(int file, const std::byte* records);
  /// The same, without sorting them.
  void encode_in_order(int file, const std::byte* records);
  /// Writes what was last encoded, and starts to close the file.
  FileRecord write(int file, const std::string& name, StepFiles& output);
  [[nodiscard]] const Leaves& leaves() const { return leaves_; }

 private:
  void encode_leaves(const std::byte* records, std::int64_t count);
  /// Adds the field's two sections. Its chunks start at `data_size`, which it moves past them.
  void describe_field(std::size_t field, std::uint64_t& data_size, std::vector<Bytes>& sections,
                      TableFileInfo& file);

  const TableWork& work_;
  TableInfo& table_;
  int threads_;
  Leaves leaves_;
  std::vector<ChunkEncoder> encoders_;
};

}  // namespace wavepatch::detail
