#include "writer/tables/tolerances.hpp"

#include "core/tables/quantiser.hpp"
#include "wavepatch/support/interruption.hpp"
#include "wavepatch/support/mask.hpp"
#include "writer/step/reductions.hpp"
#include "writer/tables/records.hpp"

namespace wavepatch::detail {
namespace {

bool is_lossy(const Column& column) {
  return !column.bound.is_exact();
}

}  // namespace

// Segment by segment, so that an array of structs is fetched from memory once.
void survey_columns(const TableWork& work, std::vector<Extremes>& extremes) {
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
      extremes[c].scan(column.coding.type, {values, count}, column.coding.fill);
    }
  }
}

void resolve_tolerances(const Ranks& ranks, TableWork& work, TableInfo& table) {
  std::vector<Extremes> extremes(work.columns.size());
  if (std::ranges::any_of(work.columns, is_lossy)) {
    ranks.all_do([&] { survey_columns(work, extremes); });
    include_all_ranks(ranks, extremes);
  }
  choose_codings(extremes, work, table);
}

void choose_codings(std::span<const Extremes> extremes, TableWork& work, TableInfo& table) {
  // Few rows lie near a face of their box, so exceptions cost less there than a finer step.
  // Other fields may well have most of their values near the lowest.
  constexpr double kLeastStepOfPositions = 15.0 / 16;
  constexpr double kLeastStepOfOthers = 0.5;
  std::size_t c = 0;
  for (FieldInfo& field : table.fields) {
    field.range.resize(field.components);
    for (double& recorded : field.tolerance) {
      Column& column = work.columns[c];
      ColumnCoding& coding = column.coding;
      coding.range = extremes[c++].valid_range();
      coding.tolerance = column.bound.tolerance_for(coding.range);
      recorded = ErrorBound::total(recorded, coding.tolerance);
      if (coding.tolerance == 0 || coding.pointwise > 0) continue;
      coding.step =
          choose_step(coding, column.field == 0 ? kLeastStepOfPositions : kLeastStepOfOthers);
    }
  }
}

}  // namespace wavepatch::detail
