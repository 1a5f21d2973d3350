#include "meshes/unstructured/read/chunk_plan.hpp"

#include <cmath>
#include <numeric>

#include "meshes/grid/read/level_plan.hpp"
#include "reader/view/samples.hpp"
#include "reader/view/visibility.hpp"
#include "wavepatch/support/mask.hpp"

namespace wavepatch::detail {

ChunkPlanner::ChunkPlanner(const StoredMesh& mesh, const std::vector<FieldInfo>& fields)
    : mesh_(mesh),
      has_holes_(std::ranges::any_of(fields, is_mask)),
      // Their numbers; and for a cell its offset and its type.
      sample_bytes_{sizeof(std::int64_t), 2 * sizeof(std::int64_t) + 1} {
  for (const FieldInfo& field : fields)
    sample_bytes_[static_cast<int>(field.centering)] += static_cast<double>(tuple_bytes(field));
}

bool ChunkPlanner::needs_only_surface(const view::Focus& focus) const {
  return has_surface() && std::ranges::all_of(focus.drawings, [](const view::Drawing& drawing) {
           return drawing.is_whole_surface || (drawing.outer_faces && drawing.planes.empty() &&
                                               !drawing.contour && !drawing.needs_one_block);
         });
}

bool ChunkPlanner::needs_surface_too(const view::Focus& focus) const {
  return has_surface() && !needs_only_surface(focus) &&
         std::ranges::any_of(focus.drawings, &view::Drawing::is_whole_surface);
}

Detail ChunkPlanner::detail_of(std::int64_t chunk, bool is_surface, bool is_full) const {
  if (!is_full) return is_surface ? Detail::coarse_surface : Detail::coarse_volume;
  return is_surface && !mesh_.summaries()[chunk].is_own_surface ? Detail::surface : Detail::cells;
}

double ChunkPlanner::bytes_of(std::int64_t chunk, Detail detail) const {
  const ChunkSize& size = mesh_.summaries()[chunk].size(detail);
  return size.points * sample_bytes_[0] + size.cells * sample_bytes_[1] +
         static_cast<double>(size.entries) * sizeof(std::int64_t);
}

bool ChunkPlanner::may_hold(const std::string& field, const Interval& values,
                            std::int64_t chunk) const {
  const int number = mesh_.field_number(field);
  const FieldInfo& info = mesh_.info().fields[number];
  return !values.empty() && may_meet(mesh_,
                                     condition_of(info, number,
                                                  {field, values.min, values.max,
                                                   info.components > 1 ? kMagnitude : 0}),
                                     chunk);
}

bool ChunkPlanner::is_seen(const view::Drawing& drawing, std::int64_t chunk) const {
  const ChunkSummary& summary = mesh_.summaries()[chunk];
  const std::vector<FieldInfo>& fields = mesh_.info().fields;
  if (drawing.contour) {
    const view::Contour& contour = *drawing.contour;
    const auto field = std::ranges::find(fields, contour.field, &FieldInfo::name);
    const auto is_held = [&](double value) {
      return may_hold(contour.field, {value, value}, chunk);
    };
    if (field != fields.end() && field->components == 1 && field->centering == Centering::point &&
        !summary.has_curved_cells && std::ranges::none_of(contour.values, is_held))
      return false;
  }
  const bool has_faces = drawing.outer_faces || drawing.is_whole_surface;
  if (has_faces &&
      (has_holes_ || summary.is_own_surface || summary.size(Detail::surface).cells > 0))
    return true;
  return (!has_faces && drawing.planes.empty()) || is_at({drawing.planes}, reach_of(summary));
}

std::vector<double> ChunkPlanner::coarse_pixels(const view::Focus& focus) const {
  const std::vector<ChunkSummary>& summaries = mesh_.summaries();
  const bool is_surface = needs_only_surface(focus);
  std::vector<double> pixels(summaries.size());
  for (std::int64_t chunk = 0; chunk < std::ssize(summaries); ++chunk) {
    const ChunkSummary& summary = summaries[chunk];
    if (summary.size(Detail::cells).cells == 0 || summary.box[0].empty()) continue;
    const view::Hull bounds = reach_of(summary);
    // A coarse point is counted in every chunk that has a cell on it.
    const double points = summary.size(detail_of(chunk, is_surface, false)).points / 2.0;
    const double across = std::max(is_surface ? std::sqrt(points) : std::cbrt(points), 1.0);
    view::Vector cell{};
    for (int axis = 0; axis < 3; ++axis)
      cell[axis] = (bounds[axis].max - bounds[axis].min) / across;
    for (const view::Drawing& drawing : focus.drawings) {
      if (is_seen(drawing, chunk))
        pixels[chunk] = std::max(pixels[chunk], cell_pixels(drawing.camera, bounds, cell));
    }
  }
  return pixels;
}

ChunkRefinement ChunkPlanner::next_pass(const view::Focus& focus,
                                        const std::vector<bool>& shown) const {
  if (!mesh_.has_pictures()) return {shown, 1};
  const bool is_surface = needs_only_surface(focus);
  // Chunks are kept both as they were read and in the block.
  const auto cost = [&](std::int64_t chunk, bool is_full) {
    return 2 * bytes_of(chunk, detail_of(chunk, is_surface, is_full));
  };
  const std::vector<double> pixels = coarse_pixels(focus);
  std::vector<std::int64_t> blurry;
  double total = 0;
  double shown_bytes = 0;
  for (std::int64_t chunk = 0; chunk < std::ssize(shown); ++chunk) {
    total += cost(chunk, false);
    shown_bytes += cost(chunk, shown[chunk]);
    if (pixels[chunk] > focus.pixels_per_cell &&
        (!focus.region || meets(*focus.region, reach_of(mesh_.summaries()[chunk]))) &&
        (!focus.values || may_hold(focus.values->field, focus.values->values, chunk)))
      blurry.push_back(chunk);
  }
  std::ranges::stable_sort(blurry, std::greater(),
                           [&](std::int64_t chunk) { return pixels[chunk]; });

  ChunkRefinement next{std::vector<bool>(shown.size())};
  double allowance = pass_allowance(shown_bytes);
  double put_off = 0;
  for (const std::int64_t chunk : blurry) {
    const double more = std::max(cost(chunk, true) - cost(chunk, false), 1.0);
    next.limited_by_budget = total + more > focus.budget_bytes;
    if (next.limited_by_budget) break;
    total += more;
    next.is_full[chunk] = shown[chunk] || allowance > 0 || focus.is_final;
    if (!shown[chunk]) allowance -= more;
    if (!next.is_full[chunk]) put_off += more;
  }
  next.fraction_done = put_off > 0 ? 1 - put_off / total : 1;
  return next;
}

}  // namespace wavepatch::detail
