#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "core/format/overview.hpp"
#include "reader/step/read_plan.hpp"
#include "reader/step/stored_chunks.hpp"
#include "reader/step/table_file.hpp"

namespace wavepatch::detail {

/// The files of a step's own part, or of a shared one. They are opened on first use. Thread-safe.
class StoredPart {
 public:
  StoredPart(std::shared_ptr<ReadContext> context, std::shared_ptr<Part> part,
             std::string directory);

  [[nodiscard]] ReadContext& context() const { return *context_; }
  [[nodiscard]] const Part& part() const { return *part_; }
  [[nodiscard]] const std::shared_ptr<Part>& part_pointer() const { return part_; }
  [[nodiscard]] const std::string& directory() const { return directory_; }
  /// No other part has it, so the cache keeps a shared part's patches from step to step.
  [[nodiscard]] std::uint64_t identity() const { return identity_; }
  [[nodiscard]] IndexedFile& file(int number) const { return files_[number]; }
  [[nodiscard]] TableFile& table_file(int table, std::size_t number) const {
    return table_files_[table][number];
  }
  [[nodiscard]] const StoredChunks& chunks(int list) const { return chunk_lists_[list]; }
  [[nodiscard]] const PatchMap& patch_map(int array) const;
  /// For a field that has one. If the stored one is damaged, `rebuild` makes it again.
  [[nodiscard]] Overview& overview(int array, int field,
                                   const std::function<Overview()>& rebuild) const;
  [[nodiscard]] Overview stored_overview(int array, int field) const;

 private:
  std::shared_ptr<ReadContext> context_;
  std::shared_ptr<Part> part_;
  std::string directory_;
  std::uint64_t identity_;
  mutable std::deque<IndexedFile> files_;
  mutable std::deque<std::deque<TableFile>> table_files_;
  std::deque<StoredChunks> chunk_lists_;
  mutable std::mutex mutex_;
  mutable std::map<int, PatchMap> patch_maps_;
  mutable std::mutex overview_mutex_;
  mutable std::atomic<bool> overview_opened_ = false;
  mutable std::map<std::pair<int, int>, Overview> overviews_;
};

/// One field of a patch array.
class StoredField {
 public:
  StoredField(std::shared_ptr<const StoredPart> part, int array, int field)
      : part_(std::move(part)), array_(array), field_(field) {}

  /// What users read it with.
  [[nodiscard]] Field to_field() const { return Field(std::make_shared<StoredField>(*this)); }

  [[nodiscard]] const StoredPart& part() const { return *part_; }
  [[nodiscard]] int array_number() const { return array_; }
  [[nodiscard]] int number() const { return field_; }
  [[nodiscard]] const PatchArray& array() const { return part_->part().arrays[array_]; }
  [[nodiscard]] const GridInfo& grid() const { return array().grid; }
  [[nodiscard]] const FieldInfo& info() const { return grid().fields[field_]; }
  [[nodiscard]] const PatchMap& patch_map() const { return part_->patch_map(array_); }
  [[nodiscard]] PatchGrid patches() const { return array().patches(info().centering); }
  [[nodiscard]] std::size_t tuple_bytes() const { return size_of(info().type) * info().components; }

  /// By level and then along the run, for `finest` up to the base level. Finer entries are null.
  [[nodiscard]] std::vector<const std::vector<ChunkPlace>*> places(int file, const Run& run,
                                                                   int finest) const;
  /// Along the run, each patch's ranges.
  [[nodiscard]] const std::vector<Interval>& ranges(int file, const Run& run) const;

 private:
  std::shared_ptr<const StoredPart> part_;
  int array_;
  int field_;
};

}  // namespace wavepatch::detail
