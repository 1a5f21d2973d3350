#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "core/format/file_index.hpp"
#include "reader/read_context.hpp"

namespace wavepatch::detail {

/// One data file of a step. It reads each part of its index once, when it is first needed.
/// Thread-safe.
class DataFile {
 public:
  DataFile(ReadContext& context, const StepMetadata& step, const FileRecord& record,
           std::string name)
      : context_(context), step_(step), record_(record), name_(std::move(name)) {}

  [[nodiscard]] const std::string& name() const { return name_; }

  /// By level and then along the run, for `finest` up to the base level; finer entries are null.
  std::vector<const std::vector<ChunkPlace>*> places(const Run& run, int field, int finest);
  /// Along the run, each patch's ranges.
  std::vector<Interval> ranges(const Run& run, int field);

  /// Reads chunks at `places` from places(), merging neighbours, and checks them.
  std::vector<ByteSpan> read_chunks(std::span<const ChunkPlace> places, Buffer& buffer);

 private:
  void load_directory();
  /// Reads consecutive sections at once, and calls `parse(section, bytes)` for each.
  template <class Parse>
  void load_sections(std::size_t first, std::size_t end, const Parse& parse);

  ReadContext& context_;
  const StepMetadata& step_;
  const FileRecord& record_;
  std::string name_;

  std::mutex mutex_;
  std::vector<Section> sections_;
  std::uint64_t data_start_ = 0;
  /// By section.
  std::map<std::size_t, std::vector<ChunkPlace>> places_;
};

}  // namespace wavepatch::detail
