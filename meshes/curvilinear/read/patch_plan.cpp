#include "meshes/curvilinear/read/patch_plan.hpp"

#include <cmath>

#include "meshes/grid/read/block_plan.hpp"
#include "reader/view/samples.hpp"
#include "reader/view/visibility.hpp"
#include "wavepatch/support/mask.hpp"

namespace wavepatch::detail {
namespace {

/// Such drawings would show the gaps between patches of different levels.
bool needs_one_level(const view::Focus& focus) {
  return std::ranges::any_of(focus.drawings, [](const view::Drawing& drawing) {
    return drawing.needs_one_block || drawing.contour;
  });
}

/// Takes patches to `level` from the next coarser one.
struct LevelStep {
  double urgency;
  int level;
  /// Each with its block.
  std::vector<std::pair<int, std::int64_t>> patches;
};

std::vector<LevelStep> steps_by_urgency(const std::vector<std::vector<double>>& pixels, int coarse,
                                        const view::Focus& focus) {
  std::vector<LevelStep> steps;
  LevelStep all{0, 0, {}};
  const auto add_steps = [&](const LevelStep& patches) {
    for (int level = coarse;
         level > 0 && std::ldexp(patches.urgency, level) > focus.pixels_per_cell; --level)
      steps.push_back({std::ldexp(patches.urgency, level), level - 1, patches.patches});
  };
  const bool as_one = needs_one_level(focus);
  for (int block = 0; block < std::ssize(pixels); ++block) {
    for (std::int64_t patch = 0; patch < std::ssize(pixels[block]); ++patch) {
      if (pixels[block][patch] == 0) continue;
      all.urgency = std::max(all.urgency, pixels[block][patch]);
      all.patches.emplace_back(block, patch);
      if (!as_one) add_steps({pixels[block][patch], 0, {{block, patch}}});
    }
  }
  if (as_one) add_steps(all);
  std::ranges::stable_sort(steps, std::greater(), &LevelStep::urgency);
  return steps;
}

}  // namespace

PatchPlanner::PatchPlanner(const StoredBlocks& mesh, const std::vector<FieldInfo>& fields)
    : mesh_(mesh),
      sample_bytes_(tuple_bytes(fields)),
      has_holes_(std::ranges::any_of(fields, is_mask)) {}

int PatchPlanner::coarse_level(const view::Focus& focus) const {
  int level = 0;
  for (; level < mesh_.info().max_level; ++level) {
    double points = 0;
    for (const GridInfo& block : mesh_.info().blocks)
      points += real_volume(level_extent(block.geometry.points, Centering::point, level));
    // Each has a position to decode too.
    if (points <= kFirstPictureSamples / 4 && points * sample_bytes_ <= focus.budget_bytes / 4)
      break;
  }
  return level;
}

std::vector<Levels> PatchPlanner::coarse_levels(const view::Focus& focus) const {
  const auto level = static_cast<std::int8_t>(coarse_level(focus));
  std::vector<Levels> levels;
  for (const GridInfo& block : mesh_.info().blocks)
    levels.emplace_back(PatchGrid(block, Centering::point).count(), level);
  return levels;
}

std::vector<bool> PatchPlanner::may_hold(int block, const std::string& field,
                                         std::span<const Interval> values) const {
  const std::optional<Field> found = mesh_.find_field(block, field);
  if (!found) return {};
  std::vector<bool> flags(found->patch_count());
  for (const Interval& wanted : values) {
    for (const std::int64_t patch :
         found->patches_meeting(wanted, found->info().components > 1 ? kMagnitude : 0))
      flags[patch] = true;
  }
  return flags;
}

std::vector<double> PatchPlanner::pixels(int block, const view::Drawing& drawing) const {
  const PatchGrid patches(mesh_.info().blocks[block], Centering::point);
  const std::vector<view::Hull>& hulls = mesh_.hulls(block);
  std::vector<bool> has_contour;
  if (drawing.contour) {
    std::vector<Interval> values;
    for (const double value : drawing.contour->values) values.push_back({value, value});
    has_contour = may_hold(block, drawing.contour->field, values);
  }
  std::vector<double> sizes(hulls.size());
  for (std::int64_t patch = 0; patch < patches.count(); ++patch) {
    const Box points = points_of_cells(patches, patch);
    const bool is_outer = has_holes_ || !patches.extent().contains(points.grown({1, 1, 1}));
    const bool is_seen = (drawing.outer_faces ? is_outer : drawing.planes.empty()) ||
                         is_at({drawing.planes}, hulls[patch]);
    if (!is_seen || (!has_contour.empty() && !has_contour[patch])) continue;
    // The hull takes in the upper neighbours, and no axis of the block need lie along one of the
    // world's.
    const Index3 across =
        Box{points.lo, shifted(points, points.size()).hi}.intersection(patches.extent()).size();
    const auto cells = static_cast<double>(std::max<std::int64_t>(std::ranges::max(across) - 1, 1));
    view::Vector cell{};
    for (int axis = 0; axis < 3; ++axis)
      cell[axis] = (hulls[patch][axis].max - hulls[patch][axis].min) / cells;
    sizes[patch] = cell_pixels(drawing.camera, hulls[patch], cell);
  }
  return sizes;
}

std::vector<std::vector<double>> PatchPlanner::pixels(const view::Focus& focus) const {
  std::vector<std::vector<double>> all;
  for (int block = 0; block < std::ssize(mesh_.info().blocks); ++block) {
    std::vector<double>& largest =
        all.emplace_back(PatchGrid(mesh_.info().blocks[block], Centering::point).count());
    for (const view::Drawing& drawing : focus.drawings) {
      std::ranges::transform(largest, pixels(block, drawing), largest.begin(),
                             [](double a, double b) { return std::max(a, b); });
    }
  }
  return all;
}

std::vector<std::vector<double>> PatchPlanner::pixels_to_refine(const view::Focus& focus) const {
  std::vector<std::vector<double>> all = pixels(focus);
  for (int block = 0; block < std::ssize(all); ++block) {
    const std::vector<bool> has_values =
        focus.values ? may_hold(block, focus.values->field, {&focus.values->values, 1})
                     : std::vector<bool>();
    for (std::size_t patch = 0; patch < all[block].size(); ++patch) {
      if ((!has_values.empty() && !has_values[patch]) ||
          (focus.region && !meets(*focus.region, mesh_.hulls(block)[patch])))
        all[block][patch] = 0;
    }
  }
  return all;
}

BlockRefinement PatchPlanner::next_pass(const view::Focus& focus,
                                        const std::vector<Levels>& shown) const {
  const auto bytes = [&](int block, std::int64_t patch, int level) {
    const PatchGrid patches(mesh_.info().blocks[block], Centering::point);
    return real_volume(covering(points_of_cells(patches, patch), level)) * sample_bytes_;
  };
  const int coarse = coarse_level(focus);
  BlockRefinement next{coarse_levels(focus)};
  double total = 0;
  double shown_bytes = 0;
  for (int block = 0; block < std::ssize(shown); ++block) {
    for (std::int64_t patch = 0; patch < std::ssize(shown[block]); ++patch) {
      total += bytes(block, patch, coarse);
      shown_bytes += bytes(block, patch, shown[block][patch]);
    }
  }
  double allowance = pass_allowance(shown_bytes);
  double put_off = 0;
  for (const LevelStep& step : steps_by_urgency(pixels_to_refine(focus), coarse, focus)) {
    double cost = 0;
    bool is_new = false;
    for (const auto& [block, patch] : step.patches) {
      cost += bytes(block, patch, step.level) - bytes(block, patch, step.level + 1);
      is_new = is_new || step.level < shown[block][patch];
    }
    next.limited_by_budget = total + cost > focus.budget_bytes;
    if (next.limited_by_budget) break;
    total += cost;
    if (is_new && allowance <= 0 && !focus.is_final) {
      put_off += std::max(cost, 1.0);
      continue;
    }
    if (is_new) allowance -= cost;
    for (const auto& [block, patch] : step.patches)
      next.levels[block][patch] = static_cast<std::int8_t>(step.level);
  }
  next.fraction_done = put_off > 0 ? std::max(0.0, 1 - put_off / total) : 1;
  return next;
}

}  // namespace wavepatch::detail
