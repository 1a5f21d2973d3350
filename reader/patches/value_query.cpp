#include <cmath>

#include "core/geometry/query_ends.hpp"
#include "reader/patches/memory_guards.hpp"
#include "wavepatch/field.hpp"
#include "wavepatch/support/float_environment.hpp"
#include "wavepatch/support/parallel.hpp"

namespace wavepatch {

using namespace detail;

namespace {

double error_bound(const FieldInfo& field, int component) {
  if (component != kMagnitude) return field.tolerance[component];
  double norm = 0;
  for (const double tolerance : field.tolerance) norm = std::hypot(norm, tolerance);
  return norm;
}

/// Of a sample that reads as `value`. Under a pointwise bound that may be far less than `largest`.
double error_near(double value, double largest, const FieldInfo& field) {
  const double fraction = field.pointwise_tolerance;
  if (fraction == 0 || fraction >= 1) return largest;
  return std::min(largest, std::abs(value) * (fraction / (1 - fraction)));
}

Interval absolute(const Interval& range) {
  if (range.empty()) return range;
  return {std::max({0.0, range.min, -range.max}), std::max(-range.min, range.max)};
}

}  // namespace

std::vector<Interval> Field::patch_ranges(int component) const {
  const int components = info().components;
  if (component < kMagnitude || component >= components) {
    reject("there is no component ", component, "; the last is ", components - 1);
  }
  const int each = ranges_per_patch(components);
  const int wanted = component == kMagnitude ? each - 1 : component;
  check_patch_count(stored_->part(), stored_->array_number());
  return within_memory(*stored_, [&] {
    const PatchMap& map = stored_->patch_map();
    std::vector<Interval> by_patch(patch_count());
    parallel_for(map.runs().size(), stored_->part().context().reading_threads(),
                 [&](std::size_t r, int /*worker*/) {
                   const Run& run = *map.runs()[r].run;
                   const auto& ranges = stored_->ranges(map.runs()[r].file, run);
                   for (std::int64_t i = 0; i < run.count; ++i) {
                     const Interval& range = ranges[i * each + wanted];
                     by_patch[map.patch_at(run.first + i)] =
                         component == kMagnitude && components == 1 ? absolute(range) : range;
                   }
                 });
    return by_patch;
  });
}

std::vector<std::int64_t> Field::patches_meeting(const Interval& values, int component) const {
  const DefaultFloatEnvironment environment;
  if (values.empty()) reject("the interval from ", values.min, " to ", values.max, " is empty");
  const std::vector<Interval> ranges = patch_ranges(component);
  const double error = error_bound(info(), component);
  Interval wanted = values;
  wanted.include({as_stored(values.min, info().type), as_stored(values.max, info().type)});
  const Interval widened{
      std::nextafter(wanted.min - error_near(wanted.min, error, info()), -HUGE_VAL),
      std::nextafter(wanted.max + error_near(wanted.max, error, info()), HUGE_VAL)};

  // A cell between patches has its corners in up to eight of them and takes all values in between.
  const PatchGrid patches = stored_->patches();
  std::vector<std::int64_t> found;
  for (std::int64_t patch = 0; patch < patches.count(); ++patch) {
    if (ranges[patch].empty()) continue;
    Interval reach;
    const Box around = patches.box(patch).grown({1, 1, 1}).intersection(patches.extent());
    for (const std::int64_t near : patches.patches_in(around)) reach.include(ranges[near]);
    if (reach.meets(error > 0 ? widened : wanted)) found.push_back(patch);
  }
  return found;
}

}  // namespace wavepatch
