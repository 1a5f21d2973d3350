#include "meshes/grid/read/level_plan.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "meshes/grid/read/block_plan.hpp"

namespace wavepatch::detail {
namespace {

/// A pass adds a few times what is shown, so early pictures come fast, up to what decodes in a
/// fraction of a second.
constexpr double kPassGrowth = 8;
constexpr double kSmallestPassBytes = 4 << 20;
constexpr double kLargestPassBytes = 128 << 20;

double samples_of(const Box& box, int level) {
  return level == kNotShown ? 0 : static_cast<double>(covering(box, level).volume());
}

class Planner {
 public:
  Planner(const GridInfo& grid, const LevelGoal& goal)
      : goal_(goal),
        patches_(grid, Centering::point),
        coarse_(coarse_level(grid, goal.sample_bytes, goal.budget_bytes)) {}

  [[nodiscard]] Refinement mixed_levels(const Levels& shown) const {
    Refinement next{Levels(shown.size(), static_cast<std::int8_t>(coarse_))};
    double total = 0;
    double shown_bytes = 0;
    for (std::int64_t patch = 0; patch < patches_.count(); ++patch) {
      total += bytes(patch, coarse_);
      shown_bytes += bytes(patch, shown[patch]);
    }
    double allowance = pass_allowance(shown_bytes);
    double put_off = 0;
    for (const Step& step : steps_by_urgency()) {
      const double cost = bytes(step.patch, step.level) - bytes(step.patch, step.level + 1);
      next.limited_by_budget = total + cost > goal_.budget_bytes;
      if (next.limited_by_budget) break;
      total += cost;
      const bool is_new = shown[step.patch] == kNotShown || step.level < shown[step.patch];
      if (is_new && allowance <= 0 && !goal_.at_once) {
        put_off += std::max(cost, 1.0);
        continue;
      }
      if (is_new) allowance -= cost;
      next.levels[step.patch] = static_cast<std::int8_t>(step.level);
    }
    next.fraction_done = put_off > 0 ? std::max(0.0, 1 - put_off / total) : 1;
    return next;
  }

  [[nodiscard]] Refinement one_level(const Levels& shown) const {
    Box box;
    double pixels = 0;
    for (std::int64_t patch = 0; patch < patches_.count(); ++patch) {
      if (goal_.pixels[patch] > 0) box = hull(box, patches_.box(patch));
      pixels = std::max(pixels, pixels_to_refine(patch));
    }
    if (box.empty()) box = patches_.extent();
    // A last layer of points has no cells of its own.
    for (int axis = 0; axis < 3; ++axis) {
      if (box.size()[axis] == 1 && box.lo[axis] > 0) --box.lo[axis];
    }
    Refinement next{Levels(shown.size(), kNotShown)};
    int target = coarse_;
    for (; target > 0 && is_blurry(pixels, target); --target) {
      const double samples = samples_of(box.grown({1, 1, 1}), target - 1);
      next.limited_by_budget = samples * goal_.sample_bytes > goal_.budget_bytes;
      if (next.limited_by_budget) break;
    }
    const int before = *std::max_element(shown.begin(), shown.end());
    const int level = goal_.at_once ? target : std::max(target, std::min(before, coarse_) - 1);
    for (const std::int64_t patch : patches_.patches_in(box))
      next.levels[patch] = static_cast<std::int8_t>(level);
    next.fraction_done = std::ldexp(1.0, 3 * (target - level));
    return next;
  }

 private:
  /// Takes a patch to `level` from the next coarser one.
  struct Step {
    double urgency;
    std::int32_t patch;
    int level;
  };

  [[nodiscard]] double bytes(std::int64_t patch, int level) const {
    return samples_of(points_of_cells(patches_, patch), level) * goal_.sample_bytes;
  }
  [[nodiscard]] double pixels_to_refine(std::int64_t patch) const {
    return goal_.allowed.empty() || goal_.allowed[patch] ? goal_.pixels[patch] : 0;
  }
  [[nodiscard]] bool is_blurry(double pixels, int level) const {
    return std::ldexp(pixels, level) > goal_.pixels_per_cell;
  }

  [[nodiscard]] std::vector<Step> steps_by_urgency() const {
    std::vector<Step> steps;
    for (std::int32_t patch = 0; patch < patches_.count(); ++patch) {
      const double pixels = pixels_to_refine(patch);
      for (int level = coarse_; level > 0 && is_blurry(pixels, level); --level) {
        steps.push_back({std::ldexp(pixels, level), patch, level - 1});
      }
    }
    std::stable_sort(steps.begin(), steps.end(),
                     [](const Step& a, const Step& b) { return a.urgency > b.urgency; });
    return steps;
  }

  const LevelGoal& goal_;
  PatchGrid patches_;
  int coarse_;
};

}  // namespace

double pass_allowance(double shown_bytes) {
  return std::clamp(kPassGrowth * shown_bytes, kSmallestPassBytes, kLargestPassBytes);
}

int coarse_level(const GridInfo& grid, double sample_bytes, double budget_bytes) {
  int level = 0;
  for (; level < grid.max_level(); ++level) {
    const double samples = samples_of(grid.geometry.extent(Centering::point), level);
    if (samples <= kFirstPictureSamples && samples * sample_bytes <= budget_bytes / 4) break;
  }
  return level;
}

bool is_first_picture(const GridInfo& grid, const Levels& levels) {
  return std::ranges::adjacent_find(levels, std::not_equal_to()) == levels.end() &&
         samples_of(grid.geometry.extent(Centering::point), levels[0]) <= kFirstPictureSamples;
}

Refinement next_pass(const GridInfo& grid, const LevelGoal& goal, const Levels& shown) {
  const Planner planner(grid, goal);
  return goal.one_block ? planner.one_level(shown) : planner.mixed_levels(shown);
}

}  // namespace wavepatch::detail
