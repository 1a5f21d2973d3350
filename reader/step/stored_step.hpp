#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "core/format/overview.hpp"
#include "core/format/step_log.hpp"
#include "reader/step/data_file.hpp"
#include "reader/step/particle_file.hpp"
#include "reader/step/read_plan.hpp"

namespace wavepatch::detail {

/// A step's metadata and files. All but the metadata is loaded on first use. Thread-safe.
class StoredStep {
 public:
  StoredStep(std::shared_ptr<ReadContext> context, const StepRecord& record);

  [[nodiscard]] ReadContext& context() const { return *context_; }
  [[nodiscard]] const StepRecord& record() const { return record_; }
  [[nodiscard]] const StepMetadata& metadata() const { return metadata_; }
  [[nodiscard]] DataFile& file(int number) const { return files_[number]; }
  [[nodiscard]] ParticleFile& particle_file(int set, std::size_t number) const {
    return particle_files_[set][number];
  }
  [[nodiscard]] const PatchMap& patch_map(int grid) const;
  /// For a field that has one. If the stored one is damaged, `rebuild` makes it again.
  [[nodiscard]] Overview& overview(int grid, int field,
                                   const std::function<Overview()>& rebuild) const;
  [[nodiscard]] Overview stored_overview(int grid, int field) const;

 private:
  std::shared_ptr<ReadContext> context_;
  StepRecord record_;
  StepMetadata metadata_;
  mutable std::deque<DataFile> files_;
  mutable std::deque<std::deque<ParticleFile>> particle_files_;
  mutable std::mutex mutex_;
  mutable std::map<int, PatchMap> patch_maps_;
  mutable std::mutex overview_mutex_;
  mutable std::atomic<bool> overview_opened_ = false;
  mutable std::map<std::pair<int, int>, Overview> overviews_;
};

class StoredField {
 public:
  StoredField(std::shared_ptr<const StoredStep> step, int grid, int field)
      : step_(std::move(step)), grid_(grid), field_(field) {}

  [[nodiscard]] const StoredStep& step() const { return *step_; }
  [[nodiscard]] int grid_number() const { return grid_; }
  [[nodiscard]] int number() const { return field_; }
  [[nodiscard]] const GridInfo& grid() const { return step_->metadata().info.grids[grid_]; }
  [[nodiscard]] const FieldInfo& info() const { return grid().fields[field_]; }
  [[nodiscard]] const GridStorage& storage() const { return step_->metadata().storage[grid_]; }
  [[nodiscard]] const PatchMap& patch_map() const { return step_->patch_map(grid_); }
  [[nodiscard]] PatchGrid patches() const { return {grid(), info().centering}; }
  [[nodiscard]] std::size_t tuple_bytes() const { return size_of(info().type) * info().components; }

 private:
  std::shared_ptr<const StoredStep> step_;
  int grid_;
  int field_;
};

}  // namespace wavepatch::detail
