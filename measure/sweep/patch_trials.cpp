#include <deque>

#include "measure/errors/meter.hpp"
#include "measure/sweep/slices.hpp"
#include "wavepatch/support/parallel.hpp"

namespace wavepatch::measure {
namespace {

using namespace detail;

struct HeldPatch {
  const Patch* patch = nullptr;
  std::array<Buffer, 2> buffers;
  const std::byte* numbers = nullptr;
  const std::byte* values = nullptr;
  std::vector<std::uint8_t> flags;
};

/// Takes a few megabytes from the front of the list.
std::deque<HeldPatch> read_batch(const Samples& field, const Samples* mask,
                                 std::span<const Patch>& rest) {
  constexpr std::int64_t kBatchValues = 1 << 22;
  std::deque<HeldPatch> batch;
  for (std::int64_t values = 0; values < kBatchValues && !rest.empty(); rest = rest.subspan(1)) {
    HeldPatch& held = batch.emplace_back();
    held.patch = rest.data();
    held.numbers = field.read_stored(held.patch->layer, held.patch->box, held.buffers[0]);
    held.values = field.as_values(held.numbers, held.patch->box, held.buffers[1]);
    values += held.patch->box.volume() * field.info().components;
  }
  // Apart, since a file keeps only the band that was read last.
  for (HeldPatch& held : batch)
    held.flags = flags_of(field, mask, held.patch->layer, held.patch->box);
  return batch;
}

}  // namespace

void note_markers(const Extremes& component, Trials& trials) {
  const Interval range = component.range();
  const Interval valid = component.valid_range();
  if (range == valid) return;
  const double marker = valid.min - range.min > range.max - valid.max ? range.min : range.max;
  trials.notes.push_back(
      concat(" has ", significant(marker, 7),
             ", far from its other values. If that marks missing data, make it the fill value, or "
             "PSNR and the gradient look better than they are"));
}

Trials try_patches(const Mesh& mesh, const Samples& field, const SweepOptions& options,
                   const Effort& effort, bool wants_slice) {
  const FieldInfo& info = field.info();
  const Samples* mask = mesh.mask_of(field);
  const Patches patches = patches_of(mesh, field, options.patch);
  const Survey survey = survey_patches(field, mask, patches.all, effort);
  std::deque<RoundTrip> round_trips;
  std::deque<Meter> meters;
  Trials trials{.values = field.count()};
  for (const ErrorBound& tolerance : options.tolerances) {
    const std::vector<double>& bounds =
        round_trips.emplace_back(field, survey, tolerance, options.codec, patches.base_level)
            .tolerances();
    meters.emplace_back(field, info, bounds);
    trials.outcomes.push_back({overall_bound(bounds, info.meaning)});
  }

  for (std::span<const Patch> rest = survey.chosen; !rest.empty();) {
    const std::deque<HeldPatch> batch = read_batch(field, mask, rest);
    parallel_for(meters.size(), options.threads, [&](std::size_t t, int /*worker*/) {
      for (const HeldPatch& held : batch) {
        const Patch& patch = *held.patch;
        const RoundTrip::Result result = round_trips[t].run(patch.box, held.numbers, held.values);
        trials.outcomes[t].bytes += patch.weight * static_cast<double>(result.bytes);
        meters[t].add(patch.layer, patch.box, held.values, result.values, held.flags, patch.weight);
      }
    });
  }
  for (const Patch& patch : survey.chosen)
    trials.values_tried += patch.box.volume() * info.components;
  if (survey.chosen.size() == patches.all.size()) trials.values_tried = trials.values;
  for (std::size_t t = 0; t < meters.size(); ++t) {
    Tally& tally = trials.outcomes[t].tally = meters[t].tally();
    for (int c = 0; c < info.components; ++c) tally.ranges[c].include(survey.extremes[c].range());
  }
  if (survey.has_other_marks) {
    trials.notes.emplace_back(
        " stays lossless where it has a second missing value, or samples outside its valid range");
  } else {
    note_markers(survey.extremes[0], trials);
  }
  if (wants_slice && !field.layers[0].boxes.empty())
    trials.slice = slice_of_patches(mesh, field, patches.all, round_trips[trial_of_slice(options)]);
  return trials;
}

}  // namespace wavepatch::measure
