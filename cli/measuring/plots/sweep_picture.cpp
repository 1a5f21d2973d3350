#include <cmath>

#include "cli/measuring/plots/chart.hpp"
#include "cli/measuring/plots/slice_view.hpp"
#include "wavepatch/measure/reports.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::cli {
namespace {

using namespace detail;
using measure::FieldSweep;
using measure::Trial;

constexpr double kPageWidth = 1200;
constexpr double kPageMargin = 16;
constexpr double kInnerWidth = kPageWidth - 2 * kPageMargin;
constexpr double kHeadingHeight = 44;
constexpr double kChartHeight = 260;
constexpr double kFootHeight = 24;

/// The lossy trials of each row of charts. Pointwise ones lie on other curves than the rest.
std::vector<std::vector<Trial>> rows_of(const FieldSweep& field) {
  std::vector<std::vector<Trial>> rows(2);
  for (const Trial& trial : std::span(field.trials).first(field.trials.size() - 1))
    rows[trial.tolerance.pointwise > 0 ? 1 : 0].push_back(trial);
  std::ranges::stable_sort(rows[0], std::greater(), &Trial::bound);
  std::erase_if(rows, [](const std::vector<Trial>& row) { return row.empty(); });
  return rows;
}

std::vector<Chart> charts_of(const FieldSweep& field, const std::vector<Trial>& lossy) {
  const auto each = [&](const auto& measure_of) {
    std::vector<double> values(lossy.size());
    std::ranges::transform(lossy, values.begin(), measure_of);
    return values;
  };
  const auto of_errors = [&](auto member) {
    return each([&](const Trial& trial) {
      return std::optional<double>(trial.errors.*member).value_or(NAN);
    });
  };
  const bool is_relative =
      std::ranges::all_of(lossy, [](const Trial& one) { return one.tolerance.relative > 0; });
  const bool is_pointwise = lossy.front().tolerance.pointwise > 0;
  const std::string units = field.units.empty() ? "" : concat(" (", field.units, ')');
  const std::string label = is_relative    ? "relative tolerance"
                            : is_pointwise ? "pointwise tolerance"
                                           : "tolerance" + units;
  std::vector<double> x = each([&](const Trial& trial) {
    if (is_pointwise) return trial.tolerance.pointwise;
    return is_relative ? trial.tolerance.relative : trial.bound;
  });
  const double lossless = field.ratio(field.trials.back());
  using measure::Errors;
  std::vector<Chart> charts{
      {"Compression ratio",
       label,
       x,
       {{"", each([&](const Trial& trial) { return field.ratio(trial); })},
        {concat("lossless: ", significant(lossless, 3)), std::vector(x.size(), lossless), true}}},
      {"Error" + units,
       label,
       x,
       {{"largest", of_errors(&Errors::largest)}, {"RMS", of_errors(&Errors::rms)}}},
      {"PSNR (dB)", label, x, {{"", of_errors(&Errors::psnr)}}, false},
      {"Relative error",
       label,
       x,
       {{"pointwise", of_errors(&Errors::largest_pointwise)},
        {"mean", of_errors(&Errors::mean_pointwise)},
        {"gradient", of_errors(&Errors::gradient)}}}};
  return charts;
}

double height_of(const FieldSweep& field) {
  return kHeadingHeight + kChartHeight * static_cast<double>(rows_of(field).size()) +
         (field.slice ? SliceView(*field.slice, kInnerWidth).height() : 0) + 20;
}

void draw_field(const std::string& input, const FieldSweep& field, double top, Canvas& canvas) {
  const double left = kPageMargin + 44;
  const double width = canvas.text(field.name.field, {left, top + 30}, {18, 0, kInk, true, 400});
  canvas.text(
      concat(field.name.mesh.empty() || field.name.mesh == field.name.field
                 ? ""
                 : "on " + quote(field.name.mesh) + ' ',
             "in ", input, ": ", field.type, ", ", byte_size(field.raw_bytes),
             field.fraction < 1 ? concat(", estimated from ", significant(100 * field.fraction, 2),
                                         "% of its values")
                                : ""),
      {left + width + 12, top + 30}, {13, 0, kFaintInk, false, kInnerWidth - 56 - width});
  top += kHeadingHeight;
  for (const std::vector<Trial>& row : rows_of(field)) {
    Area area{kPageMargin, top, kInnerWidth / 4, kChartHeight};
    for (const Chart& chart : charts_of(field, row)) {
      draw_chart(chart, area, canvas);
      area.left += area.width;
    }
    top = area.bottom();
  }
  if (!field.slice) return;
  const measure::Slice& slice = *field.slice;
  const Trial& trial = field.trials[slice.trial];
  SliceView(slice, kInnerWidth)
      .draw({kPageMargin, top},
            {concat("Original", slice.caption.empty() ? "" : ": ", slice.caption),
             concat(trial.tolerance.pointwise > 0 ? "Relative difference at " : "Difference at ",
                    measure::describe(trial.tolerance), ", where the ratio is ",
                    significant(field.ratio(trial), 3))},
            canvas);
}

}  // namespace
}  // namespace wavepatch::cli

void wavepatch_draw_sweep(const wavepatch::measure::Sweep& sweep,
                          wavepatch::cli::PictureFormat format, std::string& bytes) {
  using namespace wavepatch::cli;
  const std::span drawn =
      std::span(sweep.fields).first(std::min(sweep.fields.size(), kMostDrawnFields));
  const bool has_more = drawn.size() < sweep.fields.size();
  double height = has_more ? kFootHeight : 0;
  for (const FieldSweep& field : drawn) height += height_of(field);
  Canvas canvas(format, kPageWidth, static_cast<int>(height), bytes);
  double top = 0;
  for (const FieldSweep& field : drawn) {
    draw_field(sweep.input, field, top, canvas);
    top += height_of(field);
  }
  if (has_more) {
    canvas.text(concat("These are the first ", drawn.size(), " of ", sweep.fields.size(),
                       " fields. Choose others with --field."),
                {kPageMargin + 44, top + 10}, {13, 0, kFaintInk});
  }
  canvas.finish();
}
