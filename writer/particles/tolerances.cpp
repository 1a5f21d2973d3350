#include "writer/particles/tolerances.hpp"

#include "core/particles/quantiser.hpp"
#include "core/util/interruption.hpp"
#include "writer/particles/records.hpp"
#include "writer/patches/hidden_samples.hpp"
#include "writer/patches/ranges.hpp"

namespace wavepatch::detail {
namespace {

bool is_lossy(const Column& column) {
  return column.coding.tolerance > 0 || column.relative_tolerance > 0;
}

/// Segment by segment, so that an array of structs is fetched from memory once.
std::vector<Extremes> survey_columns(const ParticleWork& work) {
  std::vector<Extremes> extremes(work.columns.size());
  Buffer buffer;
  Buffer mask_buffer;
  for (const Segment& segment : work.segments) {
    check_interruption();
    if (work.hiding_bit != 0) pack_column(work, segment, work.mask_column, mask_buffer);
    for (std::size_t c = 0; c < extremes.size(); ++c) {
      const Column& column = work.columns[c];
      if (!is_lossy(column)) continue;
      std::byte* values = pack_column(work, segment, c, buffer);
      std::int64_t count = segment.count;
      if (work.hiding_bit != 0) {
        const std::span mask(mask_buffer.data<std::uint8_t>(), segment.count);
        count = copy_visible(values, column.width, mask, work.hiding_bit, values);
      }
      extremes[c].scan(column.coding.type, values, count, column.coding.fill);
    }
  }
  return extremes;
}

}  // namespace

void resolve_tolerances(const Ranks& ranks, ParticleWork& work, ParticleSetInfo& set) {
  // Few particles lie near a face of their box, so exceptions cost less there than a finer step.
  // Other fields may well have most of their values near the lowest.
  constexpr double kLeastStepOfPositions = 15.0 / 16;
  constexpr double kLeastStepOfOthers = 0.5;
  std::vector<Extremes> extremes(work.columns.size());
  if (std::ranges::any_of(work.columns, is_lossy)) {
    ranks.all_do([&] { extremes = survey_columns(work); });
    include_all_ranks(ranks, extremes);
  }
  std::size_t c = 0;
  for (FieldInfo& field : set.fields) {
    field.range.resize(field.components);
    for (double& recorded : field.tolerance) {
      Column& column = work.columns[c];
      ColumnCoding& coding = column.coding;
      coding.range = extremes[c++].valid_range();
      coding.tolerance =
          resolve(coding.tolerance, column.relative_tolerance, coding.range, recorded);
      if (coding.tolerance == 0) continue;
      coding.step =
          choose_step(coding, column.field == 0 ? kLeastStepOfPositions : kLeastStepOfOthers);
    }
  }
}

}  // namespace wavepatch::detail
