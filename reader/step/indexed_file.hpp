#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "core/format/file_index.hpp"
#include "reader/step/read_context.hpp"

namespace wavepatch::detail {

/// A file of patches or of a table: a directory, the sections that it lists, and the chunks. It
/// reads each section once, when it is first needed. Thread-safe.
class IndexedFile {
 public:
  IndexedFile(ReadContext& context, const FileRecord& record, std::string name)
      : context_(context), record_(record), name_(std::move(name)) {}

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Reads the directory, without which nothing else can be.
  void open();
  /// Consecutive sections that each place `count` chunks of `field`. They are read at once.
  std::vector<const std::vector<ChunkPlace>*> places(const FieldInfo& field, std::size_t first,
                                                     std::size_t end, std::int64_t count);
  const std::vector<Interval>& ranges(std::size_t section, std::int64_t count);
  /// Reads chunks that places() gave, merging neighbours, and checks them. The spans are in the
  /// order of `places` and point into `buffer`.
  std::vector<ByteSpan> read_chunks(std::span<const ChunkPlace> places, Buffer& buffer) const;

 protected:
  using Parse = std::function<void(std::size_t section, ByteSpan bytes)>;

  [[nodiscard]] ReadContext& context() const { return context_; }
  [[nodiscard]] std::unique_lock<std::mutex> lock() {
    return context_.storage.source().outages.lock(mutex_);
  }
  /// Reads consecutive sections, checks them, and parses each. The caller holds the lock.
  void load(std::size_t first, std::size_t end, const Parse& parse);

 private:
  void load_directory();

  ReadContext& context_;
  const FileRecord& record_;
  std::string name_;
  std::mutex mutex_;
  std::vector<Section> sections_;
  std::uint64_t data_start_ = 0;
  // By section.
  std::map<std::size_t, std::vector<ChunkPlace>> places_;
  std::map<std::size_t, std::vector<Interval>> ranges_;
};

}  // namespace wavepatch::detail
