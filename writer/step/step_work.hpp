#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include <deque>
#include "core/codec/patch_codec.hpp"
#include "core/format/chunk_list.hpp"
#include "core/format/step_metadata.hpp"
#include "core/format/stored_samples.hpp"
#include "wavepatch/output_step.hpp"
#include "writer/files/step_files.hpp"
#include "writer/plan/rank_plan.hpp"
#include "writer/step/held_patch.hpp"
#include "writer/step/table_work.hpp"

// A step on its way through the phases. Each phase fills in more of it.
namespace wavepatch::detail {

/// One of this rank's boxes, checked. It has views or a source.
struct LocalBox {
  Box box;
  std::vector<ConstView> views;
  const SampleSource* source = nullptr;
};

struct FieldWork {
  int array = 0;
  int field = 0;
  ErrorBound bound;
  bool allow_gaps = false;
  std::vector<LocalBox> boxes;
  /// Set if it is a copy that may use the chunks of its original.
  std::shared_ptr<const StoredSamples> stored;
  /// All its patches are the original's, so its samples are not looked at.
  bool is_moved = false;

  std::shared_ptr<const RankPlan> plan;
  /// Per component, absolute. They are 0 under a pointwise bound.
  std::vector<double> tolerances;
  /// Per component, without hidden samples and markers for missing data. Before encoding, only
  /// surveyed fields have them.
  std::vector<Interval> valid_ranges;
  /// If any samples are hidden, the ranges of the others: per component, and of the magnitude.
  std::vector<Interval> visible_ranges;
  /// This rank's patches.
  std::unordered_map<std::int32_t, HeldPatch> encoded;

  /// The caller may then have more samples than fit in memory. Otherwise it has room for them all,
  /// which their chunks seldom come near.
  [[nodiscard]] bool is_on_demand() const {
    return std::ranges::any_of(boxes, [](const LocalBox& own) { return own.source != nullptr; });
  }
};

/// This rank's chunks of a list.
struct GivenChunks {
  std::shared_ptr<const EncodedChunks> streams;
  /// What they stand for in the caller's memory, on all ranks.
  std::uint64_t raw_bytes = 0;
  /// If not, the list is small and wanted at once, so it gets as few files as its size allows.
  bool follows_file_option = true;
};

/// The arrays, tables and chunk lists that go into one folder.
struct PartWork {
  /// The same on every rank. The step's metadata points to it.
  std::shared_ptr<Part> part = std::make_shared<Part>();
  /// Of all arrays, in their order.
  std::vector<FieldWork> fields{};
  /// One for each of the part's tables.
  std::vector<TableWork> tables{};
  /// One for each of the part's chunk lists.
  std::vector<GivenChunks> chunks{};
  /// Once the part has a folder.
  std::optional<StepFiles> files{};

  [[nodiscard]] const PatchArray& array(const FieldWork& work) const {
    return part->arrays[work.array];
  }
  [[nodiscard]] const GridInfo& grid(const FieldWork& work) const {
    return part->arrays[work.array].grid;
  }
  [[nodiscard]] FieldInfo& info(const FieldWork& work) const {
    return part->arrays[work.array].grid.fields[work.field];
  }
  [[nodiscard]] int base_level(const FieldWork& work) const {
    return part->arrays[work.array].base_level;
  }
  [[nodiscard]] PatchGrid patches(const FieldWork& work) const {
    return array(work).patches(info(work).centering);
  }
  /// Of one sample with all its components.
  [[nodiscard]] std::size_t tuple_bytes(const FieldWork& work) const {
    return size_of(info(work).type) * info(work).components;
  }
};

struct StepWork {
  /// The same on every rank.
  StepMetadata metadata;
  /// The shared parts that have to be written, and last the step's own.
  std::deque<PartWork> parts;
  /// What the kinds have made of the caller's meshes, which the parts point into.
  std::vector<std::shared_ptr<const void>> kept{};
  /// What the kinds have spent on encoding their chunks.
  double encoding_seconds = 0;
  /// Some rank reads chunks of another dataset while the step is written.
  bool has_copies = false;

  [[nodiscard]] PartWork& own() { return parts.back(); }
  [[nodiscard]] const PartWork& own() const { return parts.back(); }
};

}  // namespace wavepatch::detail
