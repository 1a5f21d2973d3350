#include "writer/patches/ranges.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/format/file_index.hpp"
#include "wavepatch/support/limits.hpp"
#include "writer/patches/survey_field.hpp"
#include "writer/step/reductions.hpp"

namespace wavepatch::detail {
namespace {

/// The masks that hide a sample on any rank.
class Masks {
 public:
  struct Mask {
    HiddenSamples own;
    std::uint64_t hidden_on_all_ranks = 0;
  };

  Masks(const Ranks& ranks, const PartWork& work) : work_(work) {
    const auto hides = [&](const FieldWork& field) { return is_mask(work.info(field)); };
    if (std::ranges::none_of(work.fields, hides)) return;
    std::vector<std::uint64_t> counts;
    ranks.all_do([&] {
      for (const FieldWork& field : work.fields) {
        if (hides(field)) masks_.emplace(key_of(field), Mask{{work, field, ranks.rank()}});
      }
      for (const auto& [key, mask] : masks_) counts.push_back(mask.own.count());
    });
    ranks.sum(counts);
    auto count = counts.begin();
    for (auto& [key, mask] : masks_) mask.hidden_on_all_ranks = *count++;
  }

  /// Null if none of its samples is hidden.
  [[nodiscard]] const Mask* of(const FieldWork& field) const {
    const auto found = masks_.find(key_of(field));
    const bool hides = found != masks_.end() && found->second.hidden_on_all_ranks > 0;
    return hides && !is_mask(work_.info(field)) ? &found->second : nullptr;
  }

 private:
  using Key = std::pair<int, Centering>;
  [[nodiscard]] Key key_of(const FieldWork& field) const {
    return {field.array, work_.info(field).centering};
  }

  const PartWork& work_;
  std::map<Key, Mask> masks_;
};

bool may_lack_samples(const PartWork& work, const FieldWork& field) {
  return work.array(field).sparse ? field.allow_gaps : !field.plan->totals.gap.empty();
}

/// Sets the valid ranges of the fields that have a relative tolerance or hidden samples, and the
/// visible ranges of the latter.
void survey_fields(const Ranks& ranks, PartWork& work, int threads, StepProgress& progress) {
  if (std::ranges::all_of(work.fields, &FieldWork::is_moved)) return;
  const Masks masks(ranks, work);
  std::vector<FieldWork*> fields;
  for (FieldWork& field : work.fields) {
    if (field.is_moved) continue;
    if (field.bound.relative > 0 || masks.of(field) != nullptr) fields.push_back(&field);
  }
  if (fields.empty()) return;
  std::vector<Extremes> extremes;
  std::vector<Interval> magnitudes;
  std::vector<std::uint64_t> hidden;
  ranks.all_do([&] {
    for (const FieldWork* field : fields) {
      const Masks::Mask* mask = masks.of(*field);
      const FieldSurvey survey = survey_field(work, *field, mask != nullptr ? &mask->own : nullptr,
                                              ranks.rank(), threads, progress);
      extremes.insert(extremes.end(), survey.components.begin(), survey.components.end());
      magnitudes.push_back(survey.magnitude_range);
      hidden.push_back(survey.hidden);
    }
  });
  include_all_ranks(ranks, extremes);
  include_all_ranks(ranks, magnitudes);
  ranks.sum(hidden);

  std::span<const Extremes> rest = extremes;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    FieldWork& field = *fields[i];
    const FieldInfo& info = work.info(field);
    const auto components =
        std::exchange(rest, rest.subspan(info.components)).first(info.components);
    const Masks::Mask* mask = masks.of(field);
    if (mask != nullptr && hidden[i] != mask->hidden_on_all_ranks &&
        !may_lack_samples(work, field)) {
      // Without a tolerance, only the recorded range is wider for it.
      if (field.bound.is_exact()) continue;
      reject(describe_field(work.grid(field).name, info.name),
             " has a tolerance, so each rank must give vtkGhostType, which hides some of its "
             "samples, for the same boxes");
    }
    for (const Extremes& component : components) {
      field.valid_ranges.push_back(component.valid_range());
      if (mask != nullptr) field.visible_ranges.push_back(component.range());
    }
    if (mask != nullptr && info.components > 1) field.visible_ranges.push_back(magnitudes[i]);
  }
}

/// Sets the valid ranges of the lossy fields that were not surveyed, from those of their patches.
void gather_valid_ranges(const Ranks& ranks, PartWork& work) {
  const auto lacks_them = [](const FieldWork& field) {
    return !field.bound.is_exact() && field.valid_ranges.empty();
  };
  std::vector<Extremes> extremes;
  for (const FieldWork& field : work.fields) {
    for (int c = 0; lacks_them(field) && c < work.info(field).components; ++c) {
      Extremes& component = extremes.emplace_back();
      for (const auto& [number, patch] : field.encoded) {
        if (!patch.extremes().empty()) component.include(patch.extremes()[c]);
      }
    }
  }
  if (extremes.empty()) return;
  include_all_ranks(ranks, extremes);
  auto component = extremes.begin();
  for (FieldWork& field : work.fields) {
    if (!lacks_them(field)) continue;
    field.valid_ranges.resize(work.info(field).components);
    for (Interval& range : field.valid_ranges) range = component++->valid_range();
  }
}

void record_ranges(const Ranks& ranks, PartWork& work) {
  std::vector<Interval> ranges;
  for (const FieldWork& field : work.fields) {
    const std::size_t first = ranges.size();
    ranges.resize(first + ranges_per_patch(work.info(field).components));
    for (const auto& [number, patch] : field.encoded) {
      for (std::size_t i = 0; i < patch.ranges().size(); ++i)
        ranges[first + i].include(patch.ranges()[i]);
    }
    std::ranges::copy(field.visible_ranges, &ranges[first]);
  }
  include_all_ranks(ranks, ranges);

  auto range = ranges.begin();
  for (const FieldWork& field : work.fields) {
    FieldInfo& info = work.info(field);
    info.range.assign(range, range + info.components);
    range += info.components;
    if (info.components > 1) info.magnitude_range = *range++;
  }
}

/// The largest error that a pointwise bound allows is known only once the samples have been seen.
void record_largest_errors(const FieldWork& field, FieldInfo& info) {
  for (int c = 0; c < info.components; ++c) {
    info.tolerance[c] =
        ErrorBound::total(info.tolerance[c], field.bound.tolerance_for(field.valid_ranges[c]));
  }
}

}  // namespace

void resolve_tolerances(const Ranks& ranks, PartWork& work, int threads, StepProgress& progress) {
  survey_fields(ranks, work, threads, progress);
  for (FieldWork& field : work.fields) {
    FieldInfo& info = work.info(field);
    for (int c = 0; c < info.components; ++c) {
      const Interval valid = field.valid_ranges.empty() ? Interval() : field.valid_ranges[c];
      field.tolerances.push_back(field.bound.pointwise > 0 ? 0 : field.bound.tolerance_for(valid));
      info.tolerance[c] = ErrorBound::total(info.tolerance[c], field.tolerances[c]);
    }
  }
}

void finish_fields(const Ranks& ranks, PartWork& work, PatchKeeper& keeper) {
  record_ranges(ranks, work);
  gather_valid_ranges(ranks, work);
  std::vector<std::uint64_t> sizes;
  for (FieldWork& field : work.fields) {
    FieldInfo& info = work.info(field);
    if (field.bound.pointwise > 0) record_largest_errors(field, info);
    const PatchShape shape = shape_of(info, work.base_level(field));
    std::uint64_t& size = sizes.emplace_back();
    for (auto& [number, patch] : field.encoded) {
      if (patch.may_be_flattened()) {
        const bool was_spilled = patch.in_memory(shape.base_level).empty();
        EncodedPatch encoded = patch.take();
        flatten_patch(shape, field.tolerances, field.valid_ranges, encoded);
        patch = keeper.keep(std::move(encoded), was_spilled);
      }
      size += patch.bytes();
    }
  }
  ranks.sum(sizes);
  for (std::size_t i = 0; i < sizes.size(); ++i) work.info(work.fields[i]).stored_bytes = sizes[i];
}

}  // namespace wavepatch::detail
