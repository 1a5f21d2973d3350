#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "core/codec/patch_codec.hpp"
#include "core/format/step_metadata.hpp"
#include "wavepatch/output_step.hpp"
#include "writer/plan/rank_plan.hpp"
#include "writer/step/particle_work.hpp"

// A step on its way through the phases. Each phase fills in more of it.
namespace wavepatch::detail {

/// One of this rank's boxes, checked. It has views or a source.
struct LocalBox {
  Box box;
  std::vector<ConstView> views;
  const SampleSource* source = nullptr;
};

struct FieldWork {
  int grid = 0;
  int field = 0;
  double tolerance = 0;
  double relative_tolerance = 0;
  bool allow_gaps = false;
  std::vector<LocalBox> boxes;

  std::shared_ptr<const RankPlan> plan;
  /// Per component, absolute.
  std::vector<double> tolerances;
  /// Per component, without hidden samples and markers for missing data. Before encoding, only
  /// surveyed fields have them.
  std::vector<Interval> valid_ranges;
  /// If any samples are hidden, the ranges of the others: per component, and of the magnitude.
  std::vector<Interval> visible_ranges;
  /// This rank's patches.
  std::unordered_map<std::int32_t, EncodedPatch> encoded;
};

struct StepWork {
  /// The same on every rank.
  StepMetadata metadata;
  /// Of all grids, in the metadata's order.
  std::vector<FieldWork> fields;
  /// Beside the metadata's sets.
  std::vector<ParticleWork> particles;

  [[nodiscard]] const GridInfo& grid(const FieldWork& work) const {
    return metadata.info.grids[work.grid];
  }
  [[nodiscard]] const FieldInfo& info(const FieldWork& work) const {
    return grid(work).fields[work.field];
  }
  [[nodiscard]] FieldInfo& info(const FieldWork& work) {
    return metadata.info.grids[work.grid].fields[work.field];
  }
  [[nodiscard]] int base_level(const FieldWork& work) const {
    return metadata.storage[work.grid].base_level;
  }
  [[nodiscard]] PatchGrid patches(const FieldWork& work) const {
    return {grid(work), info(work).centering};
  }
  /// Of one sample with all its components.
  [[nodiscard]] std::size_t tuple_bytes(const FieldWork& work) const {
    return size_of(info(work).type) * info(work).components;
  }
};

}  // namespace wavepatch::detail
