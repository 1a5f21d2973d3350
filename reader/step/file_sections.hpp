#pragma once

#include <functional>

#include "core/format/file_index.hpp"
#include "reader/step/read_context.hpp"

namespace wavepatch::detail {

/// The directory at the start of a file, and the sections that it lists. Not thread-safe.
class FileSections {
 public:
  FileSections(ReadContext& context, const FileRecord& record, std::string name)
      : context_(context), record_(record), name_(std::move(name)) {}

  [[nodiscard]] const std::string& name() const { return name_; }

  /// load() does this too.
  void load_directory();
  /// Reads consecutive sections at once, checks them, and calls `parse(section, bytes)` for each.
  void load(std::size_t first, std::size_t end,
            const std::function<void(std::size_t, ByteSpan)>& parse);

  // These need a load() first. Any number of threads may then call them.
  [[nodiscard]] std::uint64_t data_size() const { return record_.size - data_start_; }
  std::vector<ByteSpan> read_chunks(std::span<const ChunkPlace> places, Buffer& buffer) const;

 private:
  ReadContext& context_;
  const FileRecord& record_;
  std::string name_;
  std::vector<Section> sections_;
  std::uint64_t data_start_ = 0;
};

}  // namespace wavepatch::detail
