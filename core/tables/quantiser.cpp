#include "core/tables/quantiser.hpp"

#include "core/codec/bound.hpp"

namespace wavepatch::detail {
namespace {

/// Values may not leave the range, so those near an end need a multiple on the inner side.
bool reaches_both_ends(double step, const Interval& range, double tolerance) {
  // An end that is a multiple must not be missed through rounding.
  const auto gap_above = [&](double end) {
    return std::ceil((end - std::abs(end) * 0x1p-48) / step) * step - end;
  };
  return gap_above(range.min) < tolerance && gap_above(-range.max) < tolerance;
}

}  // namespace

double choose_step(const ColumnCoding& coding, double least_fraction) {
  constexpr int kTrials = 128;
  const auto [tolerance, fill] = with_float(coding.type, [&]<class T>(T /*zero*/) {
    return std::pair<double, double>(
        std::min<double>(coding.tolerance, std::numeric_limits<T>::max() / 4),
        from_bits<T>(gap_value(coding.type, coding.fill)));
  });
  // The margin keeps rounding from breaking the bound, except for very large values.
  const double widest = tolerance * (2 - 0x1p-7);
  const Interval& range = coding.range;
  // Small values cannot become a fill value of 0, so the multiples beside it must reach them.
  if (fill == 0 && range.min < 0 && range.max > 0) return widest * least_fraction;
  // Many values lie at a floor, and they need no exceptions if it is a multiple.
  const double floor = std::abs(range.min);
  for (int trial = kTrials; trial >= least_fraction * kTrials; --trial) {
    double step = widest * (static_cast<double>(trial) / kTrials);
    if (floor > 16 * step && floor < 0x1p50 * step) step = floor / std::ceil(floor / step);
    if (reaches_both_ends(step, range, tolerance)) return step;
  }
  return widest;
}

}  // namespace wavepatch::detail
