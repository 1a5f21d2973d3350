#include <algorithm>
#include <map>

#include "meshes/amr/kind.hpp"
#include "meshes/amr/read/resampled_view.hpp"
#include "meshes/amr/read/shape_reader.hpp"
#include "meshes/amr/read/tile_plan.hpp"
#include "meshes/grid/read/level_plan.hpp"
#include "reader/view/samples.hpp"
#include "reader/view/visibility.hpp"
#include "wavepatch/support/boxes.hpp"

namespace wavepatch::detail {
namespace {

/// Drawing a block takes as long as drawing this many cells of its surface.
constexpr double kCellsPerBlock = 1000;

/// Contours would crack where the stage changes.
bool is_drawn_as_one(const view::Focus& focus) {
  return std::ranges::any_of(focus.drawings, [](const view::Drawing& drawing) {
    return drawing.needs_one_block || drawing.contour;
  });
}

/// The tiles of an AMR mesh that are shown, and the blocks made of them.
class AmrView final : public MeshView {
 public:
  AmrView(const Step& step, const view::Content& content)
      : reader_(step, content), stages_(reader_.stages()) {}

  [[nodiscard]] const std::vector<FieldInfo>& fields() const override { return reader_.fields(); }
  [[nodiscard]] const AmrInfo* amr() const override { return &stages_.mesh(); }
  [[nodiscard]] const view::Picture& picture() const override { return shown_.picture; }
  [[nodiscard]] bool suits(const view::Focus& focus) const override {
    return shown_.one_block == is_drawn_as_one(focus);
  }

  [[nodiscard]] double surface_size() const override {
    double cells = 0;
    for (const BoxList& boxes : amr()->boxes) {
      for (const Box& box : boxes) {
        const auto [x, y, z] = box.size();
        cells += kCellsPerBlock + static_cast<double>(amr()->geometry.dimensions == 2
                                                          ? x * y
                                                          : 2 * (x * y + y * z + x * z));
      }
    }
    return cells;
  }

  void read_first_picture(const view::Focus& focus, const view::Piece& piece) override {
    State next{.one_block = is_drawn_as_one(focus)};
    const int stage = first_stage(focus);
    const std::vector<Tile> tiles =
        next.one_block ? std::vector<Tile>{{stage, stages_.extent(stage)}} : stages_.roots(stage);
    next.tiles.insert(tiles.begin(), tiles.end());
    read_tiles(focus, piece, next);
    next_ = std::move(next);
  }

  void read_pass(const view::Focus& focus, const view::Piece& piece) override {
    next_ = {};
    State next{.one_block = shown_.one_block, .values = focus.values};
    next.with_values = next.values == shown_.values ? shown_.with_values : find_values(next.values);
    const Sight sight(stages_, focus.drawings, reader_.has_holes());
    const TileGoal goal{
        .sight = sight,
        .allows =
            [&](const Tile& tile) {
              return (!focus.region || meets(*focus.region, stages_.bounds(tile))) &&
                     may_have_values(tile, next.with_values);
            },
        .pixels_per_cell = focus.pixels_per_cell,
        .budget_bytes = focus.budget_bytes,
        .cell_bytes = tuple_bytes(fields()),
        .first_stage = first_stage(focus),
        .at_once = focus.is_final};
    TileChoice choice = next.one_block ? next_block(stages_, goal, *shown_.tiles.begin())
                                       : next_tiles(stages_, goal, shown_.tiles);
    next.tiles = std::move(choice.tiles);
    next.picture.fraction_done = choice.fraction_done;
    next.picture.limited_by_budget = choice.limited_by_budget;
    read_tiles(focus, piece, next);
    next_ = std::move(next);
  }

  /// It goes by what all pieces know, so that they give the same answer.
  bool show() override {
    const bool changed = next_.tiles != shown_.tiles || next_.ghost_layers != shown_.ghost_layers;
    shown_ = std::exchange(next_, {});
    return changed;
  }

  [[nodiscard]] bool is_sharp(const view::Focus& focus) const override {
    const Sight sight(stages_, focus.drawings, reader_.has_holes());
    if (shown_.one_block) {
      const Tile& shown = *shown_.tiles.begin();
      const Tile needed =
          *next_block(stages_, {.sight = sight, .first_stage = first_stage(focus)}, shown)
               .tiles.begin();
      return needed.stage <= shown.stage &&
             stages_.at_stage(shown, needed.stage).cells.contains(needed.cells);
    }
    return std::ranges::all_of(shown_.tiles, [&](const Tile& tile) {
      return sight.pixels(tile, tile.stage) <= 1 ||
             std::ranges::all_of(stages_.children(tile), [&](const Tile& child) {
               return shown_.tiles.contains(child) || sight.pixels(child, tile.stage) <= 1;
             });
    });
  }

  [[nodiscard]] bool is_sharp(const view::Focus& focus,
                              const view::Measurement& /*shown*/) const override {
    return reader_.is_sharp_everywhere(focus);
  }

  [[nodiscard]] Planned plan(const view::Measurement& measurement) const override {
    std::vector<Tile> boxes = boxes_measured(stages_, measurement);
    if (measurement.places) {
      std::vector<Tile> found = finest_cells_at(stages_, boxes, *measurement.places);
      const Index3& first = boxes[0].cells.lo;
      if (found.empty()) found.push_back({0, {first, {first[0] + 1, first[1] + 1, first[2] + 1}}});
      boxes = std::move(found);
    }
    const std::vector<std::size_t> mine = share_by_refinement(boxes, measurement.piece);
    std::vector<AmrShape> shapes;
    shapes.reserve(mine.size());
    for (const std::size_t i : mine) shapes.push_back({boxes[i], AmrShape::Cells::box});
    if (measurement.places)
      return {reader_.bytes_of(shapes), [this, shapes] { return reader_.read(shapes); }};
    return {reader_.bytes_of(shapes), [this, boxes, mine, shapes] {
              std::vector<view::Block> blocks;
              blocks.reserve(boxes.size());
              for (const Tile& box : boxes) blocks.push_back(reader_.empty_block({box}));
              std::vector<view::Block> loaded = reader_.read(shapes);
              for (std::size_t i = 0; i < mine.size(); ++i) blocks[mine[i]] = std::move(loaded[i]);
              return blocks;
            }};
  }

  [[nodiscard]] Planned plan_picture_exact_at(const view::Places& places, const view::Focus& focus,
                                              const view::Piece& piece) const override {
    const std::vector<Tile> roots = stages_.roots(first_stage(focus));
    std::set<Tile> tiles = shown_.tiles.empty() || shown_.one_block
                               ? std::set(roots.begin(), roots.end())
                               : shown_.tiles;
    add_descendants(
        stages_, [&](const Tile& tile) { return !cells_at_places(stages_, tile, places).empty(); },
        tiles);
    const std::vector<AmrShape> shapes = shapes_of_tiles(stages_, tiles, piece);
    return {reader_.bytes_of(shapes), [this, shapes] { return reuse_or_read(shapes); }};
  }

 private:
  struct State {
    view::Picture picture{};
    bool one_block = false;
    int ghost_layers = 0;
    std::set<Tile> tiles{};
    /// Of the picture's blocks.
    std::vector<AmrShape> shapes{};
    std::optional<view::ValueRange> values{};
    /// By refinement, where `values` may be. Empty if none are asked for.
    std::vector<BoxList> with_values{};
  };

  [[nodiscard]] int first_stage(const view::Focus& focus) const {
    return stages_.first_within(
        std::min(kFirstPictureSamples, focus.budget_bytes / 4 / tuple_bytes(fields())));
  }

  /// Each refinement is shared out on its own, since filters take longer over the finest.
  static std::vector<std::size_t> share_by_refinement(const std::vector<Tile>& boxes,
                                                      const view::Piece& piece) {
    std::vector<std::size_t> mine;
    for (std::size_t first = 0, end = 0; first < boxes.size(); first = end) {
      std::vector<Box> cells;
      while (end < boxes.size() && boxes[end].stage == boxes[first].stage)
        cells.push_back(boxes[end++].cells);
      for (const std::size_t i : share_of_boxes(cells, piece.index, piece.count))
        mine.push_back(first + i);
    }
    return mine;
  }

  [[nodiscard]] std::vector<BoxList> find_values(
      const std::optional<view::ValueRange>& values) const {
    std::vector<BoxList> found;
    for (int r = 0; values && r <= stages_.finest(); ++r) {
      const AmrField field = reader_.stored().field(values->field);
      found.emplace_back(
          field.boxes_meeting(r, values->values, field.info().components > 1 ? kMagnitude : 0));
    }
    return found;
  }

  [[nodiscard]] bool may_have_values(const Tile& tile,
                                     const std::vector<BoxList>& with_values) const {
    for (int r = std::max(tile.stage - 1, 0); r < std::ssize(with_values); ++r) {
      if (!with_values[r].meeting(stages_.at_stage(tile, r).cells).empty()) return true;
    }
    return with_values.empty();
  }

  [[nodiscard]] std::vector<view::Block> reuse_or_read(const std::vector<AmrShape>& shapes) const {
    std::map<Tile, std::size_t> places;
    for (std::size_t i = 0; i < shown_.shapes.size(); ++i) places[shown_.shapes[i].tile] = i;
    const auto shown_block = [&](const AmrShape& shape) -> const view::Block* {
      const auto place = places.find(shape.tile);
      return place != places.end() && shown_.shapes[place->second] == shape
                 ? &shown_.picture.blocks[place->second]
                 : nullptr;
    };
    std::vector<AmrShape> missing;
    std::ranges::copy_if(shapes, std::back_inserter(missing),
                         [&](const AmrShape& shape) { return shown_block(shape) == nullptr; });
    const std::vector<view::Block> loaded = reader_.read(missing);
    auto next = loaded.begin();
    std::vector<view::Block> blocks;
    for (const AmrShape& shape : shapes) {
      const view::Block* kept = shown_block(shape);
      blocks.push_back(kept != nullptr ? *kept : *next++);
    }
    return blocks;
  }

  void read_tiles(const view::Focus& focus, const view::Piece& piece, State& next) const {
    // The pieces of a contour meet only if its points have been averaged from the same cells.
    const bool has_contour = std::ranges::any_of(
        focus.drawings, [](const view::Drawing& drawing) { return drawing.contour.has_value(); });
    next.ghost_layers = has_contour && piece.count > 1 ? 1 : 0;
    next.shapes = next.one_block ? shapes_of_block(*next.tiles.begin(), piece, next.ghost_layers)
                                 : shapes_of_tiles(stages_, next.tiles, piece);
    next.picture.blocks = reuse_or_read(next.shapes);
    next.picture.bytes = reader_.bytes_of(next.shapes);

    std::vector<std::int64_t> loaded(stages_.finest() + 1);
    for (const Tile& tile : next.tiles) {
      for (int r = next.one_block ? 0 : tile.refinement(); r <= tile.stage; ++r) {
        for (const Box& part : stages_.present(stages_.at_stage(tile, r)))
          loaded[r] += part.volume();
      }
    }
    for (int r = 0; r <= stages_.finest(); ++r) {
      next.picture.fraction_by_refinement.push_back(static_cast<double>(loaded[r]) /
                                                    static_cast<double>(amr()->boxes[r].volume()));
    }
    next.picture.coarsest_level = next.tiles.begin()->level();
  }

  ShapeReader reader_;
  const Stages& stages_;
  State shown_;
  State next_;
};

}  // namespace

std::unique_ptr<MeshView> AmrKind::view(const Step& step, const view::Content& content) {
  if (content.resampled) return resampled_view(step, content);
  return std::make_unique<AmrView>(step, content);
}

}  // namespace wavepatch::detail
