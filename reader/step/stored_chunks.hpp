#pragma once

#include <deque>

#include "reader/step/indexed_file.hpp"

namespace wavepatch::detail {

/// The files of a chunk list. Thread-safe.
class StoredChunks {
 public:
  /// Gets a chunk's place in the list that was asked for, and its bytes.
  using Visit = std::function<void(std::size_t, ByteSpan)>;

  StoredChunks(ReadContext& context, const ChunkList& list, const std::string& directory,
               int number);

  [[nodiscard]] const ChunkList& list() const { return list_; }
  [[nodiscard]] std::size_t file_of(std::int64_t chunk) const;
  [[nodiscard]] IndexedFile& file(std::size_t number) const { return files_[number]; }

  /// Reads one stream of these rising chunks. What `visit` finds amiss is their file's damage.
  void read(int stream, std::span<const std::int64_t> chunks, const Visit& visit) const;
  [[nodiscard]] std::span<const Interval> ranges(int stream, std::int64_t chunk) const;

 private:
  ReadContext& context_;
  const ChunkList& list_;
  mutable std::deque<IndexedFile> files_;
};

}  // namespace wavepatch::detail
