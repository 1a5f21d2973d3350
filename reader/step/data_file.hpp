#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "reader/step/file_sections.hpp"

namespace wavepatch::detail {

/// One data file of a step. It reads each part of its index once, when it is first needed.
/// Thread-safe.
class DataFile {
 public:
  DataFile(ReadContext& context, const StepMetadata& step, const FileRecord& record,
           std::string name)
      : context_(context),
        step_(step),
        record_(record),
        sections_(context, record, std::move(name)) {}

  [[nodiscard]] const std::string& name() const { return sections_.name(); }

  /// Reads the directory, without which nothing else can be.
  void open();
  /// By level and then along the run, for `finest` up to the base level; finer entries are null.
  std::vector<const std::vector<ChunkPlace>*> places(const Run& run, int field, int finest);
  /// Along the run, each patch's ranges.
  std::vector<Interval> ranges(const Run& run, int field);

  /// Reads chunks at `places` from places(), merging neighbours, and checks them.
  std::vector<ByteSpan> read_chunks(std::span<const ChunkPlace> places, Buffer& buffer) const {
    return sections_.read_chunks(places, buffer);
  }

 private:
  ReadContext& context_;
  const StepMetadata& step_;
  const FileRecord& record_;

  std::mutex mutex_;
  FileSections sections_;
  /// By section.
  std::map<std::size_t, std::vector<ChunkPlace>> places_;
};

}  // namespace wavepatch::detail
