#include "meshes/grid/read/grid_view.hpp"

#include <cmath>
#include <utility>

#include "meshes/grid/kind.hpp"
#include "meshes/grid/read/measurement_plan.hpp"
#include "meshes/grid/read/place_plan.hpp"
#include "reader/view/samples.hpp"
#include "reader/view/visibility.hpp"
#include "wavepatch/support/mask.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::detail {
namespace {

void flag_patches(const BlockReader& reader, const std::string& name, Interval values,
                  std::vector<bool>& flags) {
  const Field field = reader.field(name);
  if (const std::optional<Packing> packing = shown_packing(field.info(), reader.content()))
    values = packing->stored_within(values);
  flags.resize(field.patch_count());
  const int component = field.info().components > 1 ? kMagnitude : 0;
  for (const std::int64_t patch : field.patches_meeting(values, component)) flags[patch] = true;
}

const FoundContour* find_contour(std::span<const FoundContour> known,
                                 const view::Contour& contour) {
  const auto found = std::ranges::find(known, contour, &FoundContour::contour);
  return found != known.end() ? &*found : nullptr;
}

bool is_sharp_at(double pixels, int level) {
  return pixels == 0 || level == 0 || (level != kNotShown && std::ldexp(pixels, level) <= 1);
}

}  // namespace

std::unique_ptr<MeshView> GridKind::view(const Step& step, const view::Content& content) {
  return std::make_unique<GridView>(step, content);
}

double GridView::surface_size() const {
  const Index3 cells = grid()->geometry.extent(Centering::cell).hi;
  const auto area =
      static_cast<double>(cells[0] * cells[1] + cells[1] * cells[2] + cells[0] * cells[2]);
  const bool flat = std::ranges::count(grid()->geometry.points, 1) > 0;
  return flat ? static_cast<double>(volume(cells)) : 2 * area;
}

bool GridView::is_stored_scalar(const std::string& field) const {
  const auto found = std::ranges::find(fields(), field, &FieldInfo::name);
  return found != fields().end() && found->components == 1 && found->centering == Centering::point;
}

/// Seams close only the contours of stored samples.
bool GridView::needs_one_block(const view::Focus& focus) const {
  return std::ranges::any_of(focus.drawings, [&](const view::Drawing& drawing) {
    return drawing.needs_one_block ||
           (drawing.contour && !is_stored_scalar(drawing.contour->field));
  });
}

bool GridView::suits(const view::Focus& focus) const {
  return shown_.one_block == needs_one_block(focus);
}

Levels GridView::coarse_levels(const view::Focus& focus) const {
  const int level = coarse_level(*grid(), tuple_bytes(fields()), focus.budget_bytes);
  return Levels(PatchGrid(*grid(), Centering::point).count(), static_cast<std::int8_t>(level));
}

/// It reads indexes, but only for values that the last pass did not have.
void GridView::find_values(const view::Focus& focus, State& next) const {
  for (const view::Drawing& drawing : focus.drawings) {
    if (!drawing.contour || !is_stored_scalar(drawing.contour->field) ||
        find_contour(next.contours, *drawing.contour) != nullptr) {
      continue;
    }
    if (const FoundContour* known = find_contour(shown_.contours, *drawing.contour)) {
      next.contours.push_back(*known);
      continue;
    }
    FoundContour& found = next.contours.emplace_back(
        FoundContour{*drawing.contour, std::vector<bool>(shown_.levels.size())});
    for (const double value : found.contour.values) {
      flag_patches(reader_, found.contour.field, {value, value}, found.patches);
    }
  }
  next.values = focus.values;
  if (next.values == shown_.values) {
    next.patches_with_values = shown_.patches_with_values;
  } else if (next.values) {
    flag_patches(reader_, next.values->field, next.values->values, next.patches_with_values);
  }
}

std::vector<double> GridView::pixels_of(const view::Focus& focus,
                                        std::span<const FoundContour> contours) const {
  std::vector<double> largest(PatchGrid(*grid(), Centering::point).count());
  const bool has_holes = std::ranges::any_of(fields(), is_mask);
  for (view::Drawing drawing : focus.drawings) {
    if (has_holes && std::exchange(drawing.outer_faces, false)) drawing.planes.clear();
    const std::vector<double> pixels = cell_pixels(*grid(), drawing);
    const FoundContour* found =
        drawing.contour ? find_contour(contours, *drawing.contour) : nullptr;
    for (std::size_t patch = 0; patch < pixels.size(); ++patch) {
      if (found == nullptr || found->patches[patch])
        largest[patch] = std::max(largest[patch], pixels[patch]);
    }
  }
  return largest;
}

std::vector<view::Block> GridView::reuse_or_read(std::span<const BlockShape> shapes) const {
  const auto place_of = [&](const BlockShape& shape) {
    return std::ranges::find(shown_.shapes, shape) - shown_.shapes.begin();
  };
  std::vector<BlockShape> missing;
  std::ranges::copy_if(shapes, std::back_inserter(missing), [&](const BlockShape& shape) {
    return place_of(shape) == std::ssize(shown_.shapes);
  });
  std::vector<view::Block> loaded = reader_.read(missing);
  std::vector<view::Block> blocks;
  auto next = loaded.begin();
  for (const BlockShape& shape : shapes) {
    const auto place = place_of(shape);
    blocks.push_back(place < std::ssize(shown_.shapes) ? shown_.picture.blocks[place] : *next++);
  }
  return blocks;
}

void GridView::read_levels(State& next, const view::Piece& piece) const {
  const bool as_one = next.one_block || is_first_picture(*grid(), next.levels);
  next.shapes = (as_one ? one_block_for : blocks_for)(*grid(), next.levels, piece);
  next.picture.blocks = reuse_or_read(next.shapes);
  next.picture.bytes = reader_.bytes_of(next.shapes);
  next.picture.patches_by_level.resize(grid()->max_level() + 1);
  for (const std::int8_t level : next.levels) {
    if (level != kNotShown) ++next.picture.patches_by_level[level];
  }
}

void GridView::read_first_picture(const view::Focus& focus, const view::Piece& piece) {
  State next{.levels = coarse_levels(focus), .one_block = needs_one_block(focus)};
  read_levels(next, piece);
  next_ = std::move(next);
}

void GridView::read_pass(const view::Focus& focus, const view::Piece& piece) {
  next_ = {};
  State next{.one_block = shown_.one_block};
  find_values(focus, next);
  LevelGoal goal{.pixels = pixels_of(focus, next.contours),
                 .allowed = next.patches_with_values,
                 .pixels_per_cell = focus.pixels_per_cell,
                 .budget_bytes = focus.budget_bytes,
                 .sample_bytes = tuple_bytes(fields()),
                 .one_block = next.one_block,
                 .at_once = focus.is_final};
  if (focus.region) {
    const PatchGrid patches(*grid(), Centering::point);
    goal.allowed.resize(patches.count(), true);
    for (std::int64_t patch = 0; patch < patches.count(); ++patch) {
      if (!meets(*focus.region, hull_of(grid()->geometry, points_of_cells(patches, patch))))
        goal.allowed[patch] = false;
    }
  }
  Refinement refinement = next_pass(*grid(), goal, shown_.levels);
  next.levels = std::move(refinement.levels);
  next.picture.fraction_done = refinement.fraction_done;
  next.picture.limited_by_budget = refinement.limited_by_budget;
  read_levels(next, piece);
  if (next.levels == shown_.levels && next.contours == shown_.contours) {
    next.picture.seams = shown_.picture.seams;
  } else if (!next.one_block && !next.contours.empty()) {
    next.picture.seams = read_seams(reader_, next.levels, next.contours, piece);
  }
  next_ = std::move(next);
}

/// It goes by what all pieces know, so that they give the same answer.
bool GridView::show() {
  const bool mixed =
      std::ranges::adjacent_find(next_.levels, std::not_equal_to()) != next_.levels.end();
  const bool new_seams = mixed && !next_.contours.empty() && next_.contours != shown_.contours;
  const bool changed = next_.levels != shown_.levels || new_seams;
  shown_ = std::exchange(next_, {});
  return changed;
}

bool GridView::is_sharp(const view::Focus& focus) const {
  return std::ranges::equal(pixels_of(focus, shown_.contours), shown_.levels, is_sharp_at);
}

bool GridView::is_sharp(const view::Focus& focus, const view::Measurement& shown) const {
  if (shown.level == 0) return true;
  const std::vector<double> pixels = pixels_of(focus, {});
  return std::ranges::all_of(
      PatchGrid(*grid(), Centering::point).patches_in(extent_of({shown.level, shown.region})),
      [&](std::int64_t patch) { return is_sharp_at(pixels[patch], shown.level); });
}

MeshView::Planned GridView::plan(const view::Measurement& measurement) const {
  const MeasuredShapes measured = shapes_for(*grid(), measurement);
  return {reader_.bytes_of(measured.shapes), [this, measured] {
            std::vector<view::Block> blocks = reader_.read(measured.shapes);
            if (measured.owned) blocks[0].owned = *measured.owned;
            return blocks;
          }};
}

Box GridView::extent_of(const view::Measurement& measurement) const {
  return measured_extent(*grid(), measurement);
}

MeshView::Planned GridView::plan_picture_exact_at(const view::Places& places,
                                                  const view::Focus& focus,
                                                  const view::Piece& piece) const {
  const PatchGrid patches(*grid(), Centering::point);
  Levels levels = shown_.levels.empty() || shown_.one_block ? coarse_levels(focus) : shown_.levels;
  for (const Box& box : boxes_at(*grid(), 0, patches.extent(), places)) {
    for (const std::int64_t patch : patches.patches_in(cells_among(box))) levels[patch] = 0;
  }
  const std::vector<BlockShape> shapes = blocks_for(*grid(), levels, piece);
  return {reader_.bytes_of(shapes), [this, shapes] { return reuse_or_read(shapes); }};
}

}  // namespace wavepatch::detail
