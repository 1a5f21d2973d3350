#include "reader/refine/level_plan.hpp"

#include <algorithm>
#include <cmath>

#include "core/geometry/patch_grid.hpp"

namespace wavepatch::detail {
namespace {

constexpr double kFirstPictureSamples = 100 * 100 * 100;
/// A pass adds a few times what is shown, so early pictures come fast, up to what decodes in a
/// fraction of a second.
constexpr double kPassGrowth = 8;
constexpr double kSmallestPassBytes = 4 << 20;
constexpr double kLargestPassBytes = 128 << 20;

/// With the first points of its upper neighbours.
Box mesh_box(const PatchGrid& patches, std::int64_t patch) {
  Box box = patches.box(patch);
  for (std::int64_t& end : box.hi) ++end;
  return box.intersection(patches.extent());
}

double bytes_of(const Box& box, int level, const Focus& focus) {
  return level == kNotShown
             ? 0
             : static_cast<double>(box.at_level(level).volume()) * focus.sample_bytes;
}

bool crosses(const std::array<double, 4>& plane, const Hull& bounds) {
  double centre = plane[3];
  double reach = 0;
  for (int axis = 0; axis < 3; ++axis) {
    centre += plane[axis] * (bounds[axis].min + bounds[axis].max) / 2;
    reach += std::abs(plane[axis]) * (bounds[axis].max - bounds[axis].min) / 2;
  }
  return std::abs(centre) <= reach * (1 + 1e-9);
}

/// The size on screen of a patch's level-0 cells; 0 if it is out of focus.
double cell_pixels(const GridInfo& grid, const Box& box, const Focus& focus) {
  Hull bounds;
  std::array<double, 3> cell{};
  for (int axis = 0; axis < 3; ++axis) {
    const double first = grid.geometry.coordinate(axis, box.lo[axis]);
    const double last = grid.geometry.coordinate(axis, box.hi[axis] - 1);
    bounds[axis] = {std::min(first, last), std::max(first, last)};
    cell[axis] = std::abs(last - first) /
                 static_cast<double>(std::max<std::int64_t>(box.size()[axis] - 1, 1));
    if (focus.region && !(*focus.region)[axis].meets(bounds[axis])) return 0;
  }
  if (!focus.planes.empty() &&
      std::none_of(focus.planes.begin(), focus.planes.end(),
                   [&](const auto& plane) { return crosses(plane, bounds); })) {
    return 0;
  }
  double pixels = 0;
  for (const Viewport& viewport : focus.viewports)
    pixels = std::max(pixels, viewport.cell_pixels(bounds, cell));
  return pixels;
}

class Planner {
 public:
  Planner(const GridInfo& grid, const Focus& focus)
      : focus_(focus),
        patches_(grid, Centering::point),
        coarse_(coarse_level(grid, focus)),
        pixels_(patches_.count()) {
    for (std::int64_t patch = 0; patch < patches_.count(); ++patch) {
      if (!focus.patches.empty() && !focus.patches[patch]) continue;
      pixels_[patch] = cell_pixels(grid, mesh_box(patches_, patch), focus);
    }
  }

  [[nodiscard]] Refinement mixed_levels(const Levels& shown) const {
    Refinement next{Levels(pixels_.size(), static_cast<std::int8_t>(coarse_))};
    double total = 0;
    double shown_bytes = 0;
    for (std::int64_t patch = 0; patch < patches_.count(); ++patch) {
      total += bytes(patch, coarse_);
      shown_bytes += bytes(patch, shown[patch]);
    }
    double allowance = std::clamp(kPassGrowth * shown_bytes, kSmallestPassBytes, kLargestPassBytes);
    double put_off = 0;
    for (const Step& step : steps_by_urgency()) {
      const double cost = bytes(step.patch, step.level) - bytes(step.patch, step.level + 1);
      next.limited_by_budget = total + cost > focus_.budget_bytes;
      if (next.limited_by_budget) break;
      total += cost;
      const bool is_new = shown[step.patch] == kNotShown || step.level < shown[step.patch];
      if (is_new && allowance <= 0) {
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
      if (pixels_[patch] > 0) box = hull(box, patches_.box(patch));
      pixels = std::max(pixels, pixels_[patch]);
    }
    if (box.empty()) box = patches_.extent();
    Refinement next{Levels(pixels_.size(), kNotShown)};
    int target = coarse_;
    for (; target > 0 && is_blurry(pixels, target); --target) {
      next.limited_by_budget =
          bytes_of(box.grown({1, 1, 1}), target - 1, focus_) > focus_.budget_bytes;
      if (next.limited_by_budget) break;
    }
    const int before = *std::max_element(shown.begin(), shown.end());
    const int level = std::max(target, std::min(before, coarse_) - 1);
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
    return bytes_of(mesh_box(patches_, patch), level, focus_);
  }
  [[nodiscard]] bool is_blurry(double pixels, int level) const {
    return std::ldexp(pixels, level) > focus_.pixels_per_cell;
  }

  [[nodiscard]] std::vector<Step> steps_by_urgency() const {
    std::vector<Step> steps;
    for (std::int32_t patch = 0; patch < patches_.count(); ++patch) {
      for (int level = coarse_; level > 0 && is_blurry(pixels_[patch], level); --level) {
        steps.push_back({std::ldexp(pixels_[patch], level), patch, level - 1});
      }
    }
    std::stable_sort(steps.begin(), steps.end(),
                     [](const Step& a, const Step& b) { return a.urgency > b.urgency; });
    return steps;
  }

  const Focus& focus_;
  PatchGrid patches_;
  int coarse_;
  std::vector<double> pixels_;
};

}  // namespace

int coarse_level(const GridInfo& grid, const Focus& focus) {
  const Box extent = grid.geometry.extent(Centering::point);
  int level = 0;
  for (; level < grid.max_level(); ++level) {
    const Index3 next = extent.at_level(level + 1).hi;
    bool flattens = false;
    for (int axis = 0; axis < 3; ++axis)
      flattens = flattens || (extent.hi[axis] > 1 && next[axis] == 1);
    const bool small = static_cast<double>(extent.at_level(level).volume()) <= kFirstPictureSamples;
    if ((small || flattens) && bytes_of(extent, level, focus) <= focus.budget_bytes / 4) break;
  }
  return level;
}

Refinement next_pass(const GridInfo& grid, const Focus& focus, const Levels& shown) {
  const Planner planner(grid, focus);
  return focus.one_level ? planner.one_level(shown) : planner.mixed_levels(shown);
}

}  // namespace wavepatch::detail
