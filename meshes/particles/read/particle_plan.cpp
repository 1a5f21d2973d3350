#include "meshes/particles/read/particle_plan.hpp"

#include <cmath>

#include "reader/tables/slice_plan.hpp"
#include "reader/view/visibility.hpp"
#include "wavepatch/support/parallel.hpp"

namespace wavepatch::detail {
namespace {

constexpr double kFirstPicture = 100'000;
/// Particles crowd into part of the screen and hide each other, so one a pixel is too few.
constexpr double kParticlesPerPixel = 4;
constexpr double kSampleGrowth = 8;
/// Drawing takes longer than reading, and the window does not respond meanwhile.
constexpr double kLargestPass = 2'000'000;

bool in_focus(const view::Hull& box, const view::Focus& focus) {
  if (focus.region && !meets(box, *focus.region)) return false;
  return std::ranges::any_of(focus.drawings, [&](const view::Drawing& drawing) {
    return cell_pixels(drawing.camera, box, {1, 1, 1}) > 0;
  });
}

std::vector<ValueFilter> filters_of(const StoredTable& set, const view::Focus& focus) {
  if (!focus.values) return {};
  const auto& [field, values] = *focus.values;
  const int components = set.info().fields[set.field_number(field)].components;
  return {{field, values.min, values.max, components > 1 ? kMagnitude : 0}};
}

/// Returns the particles that the focused leaves have.
double find_focus(const StoredTable& set, const view::Focus& focus, ParticleDetail& detail) {
  const std::vector<Condition> conditions = conditions_of(set, {.filters = filters_of(set, focus)});
  const int dimensions = set.info().fields[0].components;
  std::atomic<std::int64_t> count = 0;
  detail.focused.resize(set.info().files.size());
  parallel_for(detail.focused.size(), set.threads(), [&](std::size_t f, int /*worker*/) {
    view::Hull box = set.info().files[f].box;
    if (!in_focus(box, focus)) return;
    const std::vector<std::int64_t> sizes = candidate_leaves(set, set.file(f), conditions);
    const std::vector<Interval>& ranges = set.file(f).ranges(0);
    for (std::size_t leaf = 0; leaf < sizes.size(); ++leaf) {
      std::copy_n(&ranges[leaf * ranges_per_patch(dimensions)], dimensions, box.begin());
      detail.focused[f].push_back(sizes[leaf] > 0 && in_focus(box, focus));
      if (detail.focused[f].back()) count += sizes[leaf];
    }
  });
  return static_cast<double>(count);
}

/// A sample of the whole set, of `most` particles or fewer.
ParticleRefinement coarse_picture(const StoredTable& set, std::int64_t most,
                                  const view::Focus& focus, double particle_bytes) {
  const double fitting = focus.budget_bytes / particle_bytes;
  const std::int64_t coarse =
      std::min<std::int64_t>(most, std::llround(std::min(kFirstPicture, fitting / 4)));
  const bool all = coarse == set.info().count;
  return {{coarse, coarse}, all ? 1.0 : 0.0, false, static_cast<double>(coarse), all};
}

}  // namespace

double particles_for_screen(const view::Focus& focus) {
  double pixels = 0;
  for (const view::Drawing& drawing : focus.drawings) {
    pixels = std::max(pixels, drawing.camera.width * drawing.camera.height);
  }
  return kParticlesPerPixel * pixels;
}

ParticleRefinement first_picture(const StoredTable& set, const view::Focus& focus,
                                 double particle_bytes) {
  const std::optional<TableOverview>& overview = set.table().overview;
  return coarse_picture(set, overview ? overview->info.count : set.info().count, focus,
                        particle_bytes);
}

ParticleRefinement next_pass(const StoredTable& set, const view::Focus& focus,
                             double particle_bytes, const ParticleDetail& shown) {
  ParticleRefinement next = coarse_picture(set, set.info().count, focus, particle_bytes);
  if (next.fraction_done == 1) return next;
  ParticleDetail& detail = next.detail;
  const auto all = static_cast<double>(set.info().count);
  const double share = find_focus(set, focus, detail) / all;
  if (share == 0) {
    next.fraction_done = 1;
    next.sharp = !focus.region && !focus.values;
    return next;
  }

  // These count the particles in focus that come on top of the coarse ones.
  const double coarse = share * static_cast<double>(detail.coarse);
  const auto up_to = [&](double most) {
    return std::max(std::min(share * all, most) - coarse, 0.0);
  };
  const bool takes_all = focus.is_final && focus.pixels_per_cell <= 1;
  const double on_screen = particles_for_screen(focus);
  const double needed = up_to(takes_all ? all : on_screen / std::pow(focus.pixels_per_cell, 2));
  const double fitting = focus.budget_bytes / particle_bytes - next.shown;
  const double wanted = std::min(needed, fitting);
  const bool continues = detail.coarse == shown.coarse && detail.focused == shown.focused;
  const double have = continues ? share * static_cast<double>(shown.fine - shown.coarse) : 0;
  const double next_stop = have + std::min(kSampleGrowth * (have + kFirstPicture), kLargestPass);
  // A small last pass would read the largest chunks a second time.
  const double reached = focus.is_final || wanted < 1.5 * next_stop ? wanted : next_stop;

  detail.fine =
      std::min<std::int64_t>(detail.coarse + std::llround(reached / share), set.info().count);
  next.fraction_done = reached < wanted ? reached / wanted : 1;
  next.limited_by_budget = fitting < needed;
  next.shown += reached;
  next.sharp = reached >= up_to(on_screen) && !focus.region && !focus.values;
  return next;
}

}  // namespace wavepatch::detail
