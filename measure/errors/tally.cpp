#include "measure/errors/tally.hpp"

#include "wavepatch/error_bound.hpp"

namespace wavepatch::measure {

void SlopeSums::add(const SlopeSums& other, double times) {
  weight += times * other.weight;
  squares += times * other.squares;
  error_squares += times * other.error_squares;
  largest_error = std::max(largest_error, other.largest_error);
}

void ValueSums::add(const ValueSums& other, double times) {
  count += other.count;
  zeros_changed += other.zeros_changed;
  weight += times * other.weight;
  squares += times * other.squares;
  largest = std::max(largest, other.largest);
  pointwise_weight += times * other.pointwise_weight;
  pointwise += times * other.pointwise;
  largest_pointwise = std::max(largest_pointwise, other.largest_pointwise);
}

void Tally::add(const Tally& other, double times) {
  values.add(other.values, times);
  slopes.add(other.slopes, times);
  ranges.resize(std::max(ranges.size(), other.ranges.size()));
  for (std::size_t c = 0; c < other.ranges.size(); ++c) ranges[c].include(other.ranges[c]);
  missing += other.missing;
  hidden += other.hidden;
  beyond_bound += other.beyond_bound;
  rounded += other.rounded;
  mismatched += other.mismatched;
}

Errors Tally::errors() const {
  Errors errors{values.count, missing, hidden};
  for (const Interval& range : ranges) {
    if (!range.empty()) errors.range = std::max(errors.range, range.max - range.min);
  }
  errors.largest = values.largest;
  errors.rms = values.count > 0 ? std::sqrt(values.squares / values.weight) : 0;
  if (errors.rms > 0 && errors.range > 0) errors.psnr = 20 * std::log10(errors.range / errors.rms);
  errors.largest_pointwise = values.largest_pointwise;
  if (values.pointwise_weight > 0)
    errors.mean_pointwise = values.pointwise / values.pointwise_weight;
  errors.zeros_changed = values.zeros_changed;
  if (slopes.weight == 0) return errors;
  errors.largest_gradient = slopes.largest_error;
  if (slopes.error_squares == 0) errors.gradient = 0;
  if (slopes.squares > 0) errors.gradient = std::sqrt(slopes.error_squares / slopes.squares);
  return errors;
}

std::vector<double> joint_bounds(const FieldInfo& first, const FieldInfo& second) {
  std::vector<double> bounds = first.tolerance;
  for (std::size_t c = 0; c < bounds.size(); ++c)
    bounds[c] = ErrorBound::total(bounds[c], second.tolerance[c]);
  return bounds;
}

double joint_pointwise_bound(const FieldInfo& first, const FieldInfo& second) {
  if (std::ranges::max(first.tolerance) == 0) return second.pointwise_tolerance;
  return std::ranges::max(second.tolerance) == 0 ? first.pointwise_tolerance : 0;
}

double overall_bound(const std::vector<double>& bounds, Meaning meaning) {
  const std::size_t parts = meaning == Meaning::complex ? 2 : 1;
  double largest = 0;
  for (std::size_t c = 0; c + parts <= bounds.size(); c += parts)
    largest = std::max(largest, parts == 2 ? std::hypot(bounds[c], bounds[c + 1]) : bounds[c]);
  return largest;
}

}  // namespace wavepatch::measure
