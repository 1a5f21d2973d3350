#include <cmath>

#include "core/geometry/level_mesh.hpp"
#include "meshes/curvilinear/kind.hpp"
#include "meshes/curvilinear/read/patch_plan.hpp"
#include "meshes/grid/read/block_plan.hpp"
#include "reader/view/mesh_view.hpp"
#include "reader/view/samples.hpp"
#include "reader/view/visibility.hpp"
#include "wavepatch/support/interruption.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::detail {
namespace {

/// Some points of one block at one level, in the indices of that level.
struct BlockPart {
  int block = 0;
  int level = 0;
  Box points;
  /// Without ghost layers, if it has any.
  Box owned{};

  [[nodiscard]] auto key() const { return std::tuple(block, level, points.lo, points.hi); }
};

view::Content with_coordinates(view::Content content) {
  content.fields.emplace_back(kPosition);
  return content;
}

/// The levels at which the patches of all blocks are shown, and the parts made of them.
class CurvilinearView final : public MeshView {
 public:
  CurvilinearView(const Step& step, const view::Content& content)
      : content_(with_coordinates(content)),
        owner_(step.curvilinear(content_.mesh)),
        mesh_(StoredBlocks::of(owner_)),
        fields_(shown_fields(chosen_fields(mesh_.info().fields, content_), content_)),
        planner_(mesh_, fields_) {}

  [[nodiscard]] const std::vector<FieldInfo>& fields() const override { return fields_; }
  [[nodiscard]] const CurvilinearInfo* curvilinear() const override { return &mesh_.info(); }
  [[nodiscard]] double surface_size() const override {
    double faces = 0;
    for (const GridInfo& block : blocks()) {
      const auto [x, y, z] = block.geometry.points;
      faces += 2 * static_cast<double>((x - 1) * (y - 1) + (y - 1) * (z - 1) + (x - 1) * (z - 1));
    }
    return faces;
  }

  void read_first_picture(const view::Focus& focus, const view::Piece& piece) override {
    next_ = read_levels({planner_.coarse_levels(focus)}, piece);
  }
  void read_pass(const view::Focus& focus, const view::Piece& piece) override {
    next_ = read_levels(planner_.next_pass(focus, shown_.levels), piece);
  }
  bool show() override {
    const bool changed = next_.levels != shown_.levels;
    shown_ = std::exchange(next_, {});
    return changed;
  }
  [[nodiscard]] const view::Picture& picture() const override { return shown_.picture; }

  [[nodiscard]] bool is_sharp(const view::Focus& focus) const override {
    return std::ranges::equal(
        planner_.pixels(focus), shown_.levels,
        [](auto& pixels, auto& levels) { return std::ranges::equal(pixels, levels, looks_sharp); });
  }
  [[nodiscard]] bool is_sharp(const view::Focus& focus,
                              const view::Measurement& shown) const override {
    return shown.level == 0 || std::ranges::all_of(planner_.pixels(focus), [&](const auto& pixels) {
             return looks_sharp(std::ranges::max(pixels), shown.level);
           });
  }

  [[nodiscard]] Planned plan(const view::Measurement& measurement) const override {
    std::vector<BlockPart> parts = measured_parts(measurement);
    const view::Piece& piece = measurement.piece;
    // With few parts, each is shared out; with many, each goes to one piece.
    const bool are_split = std::ssize(parts) < 4 * piece.count && !measurement.places;
    std::vector<BlockPart> mine;
    for (std::int64_t i = 0; i < std::ssize(parts); ++i) {
      BlockPart& part = parts[i];
      if (are_split) {
        const int ghosts = measurement.ghost_layers;
        part.owned = share_of_points(part.points, piece);
        if (part.owned.empty()) continue;
        part.points = part.owned.grown({ghosts, ghosts, ghosts}).intersection(part.points);
      }
      if (are_split || i * piece.count / std::ssize(parts) == piece.index) mine.push_back(part);
    }
    return {bytes_of(mine), [this, mine] { return read(mine, {}); }};
  }

  /// Its points at the level are those of the measurement, so it may reach beyond the block.
  [[nodiscard]] Box extent_of(const view::Measurement& measurement) const override {
    Box around;
    for (const BlockPart& part : measured_parts({measurement.level, measurement.region}))
      around = hull(around, part.points);
    return at_level_zero(around, measurement.level);
  }

  [[nodiscard]] Planned plan_picture_exact_at(const view::Places& places, const view::Focus& focus,
                                              const view::Piece& piece) const override {
    std::vector<Levels> levels =
        shown_.levels.empty() ? planner_.coarse_levels(focus) : shown_.levels;
    for (int block = 0; block < std::ssize(levels); ++block) {
      for (std::size_t patch = 0; patch < levels[block].size(); ++patch) {
        if (is_at(places, mesh_.hulls(block)[patch])) levels[block][patch] = 0;
      }
    }
    const std::vector<BlockPart> parts = parts_for(levels, piece);
    return {bytes_of(parts), [this, parts] { return read(parts, shown_.known); }};
  }

 private:
  using Known = std::map<decltype(BlockPart().key()), view::Block>;
  struct State {
    view::Picture picture{};
    std::vector<Levels> levels{};
    Known known{};
  };

  static bool looks_sharp(double pixels, int level) {
    return level == 0 || std::ldexp(pixels, level) <= 1;
  }

  [[nodiscard]] const std::vector<GridInfo>& blocks() const { return mesh_.info().blocks; }

  [[nodiscard]] double bytes_of(std::span<const BlockPart> parts) const {
    double points = 0;
    for (const BlockPart& part : parts) points += real_volume(part.points);
    return points * tuple_bytes(fields_);
  }

  /// Of all pieces.
  [[nodiscard]] std::vector<BlockPart> measured_parts(const view::Measurement& measurement) const {
    const int level = measurement.level;
    std::vector<BlockPart> parts;
    for (int block = 0; block < std::ssize(blocks()); ++block) {
      check_level(blocks()[block], level);
      Box points = level_extent(blocks()[block].geometry.points, Centering::point, level);
      if (measurement.region) points = points.intersection(covering(*measurement.region, level));
      if (points.empty() || (measurement.region && measurement.region->empty())) continue;
      if (!measurement.places) {
        parts.push_back({block, level, points});
        continue;
      }
      const PatchGrid patches(blocks()[block], Centering::point);
      for (std::int64_t patch = 0; patch < patches.count(); ++patch) {
        const Box near = covering(points_of_cells(patches, patch), level).intersection(points);
        const auto is_flat = [](std::int64_t a, std::int64_t b) { return (a == 1) == (b == 1); };
        if (!near.empty() && std::ranges::equal(near.size(), points.size(), is_flat) &&
            is_at(*measurement.places, mesh_.hulls(block)[patch]))
          parts.push_back({block, level, near});
      }
    }
    if (parts.empty() && !measurement.places) reject("the region holds no point of any block");
    return parts;
  }

  [[nodiscard]] std::vector<BlockPart> parts_for(const std::vector<Levels>& levels,
                                                 const view::Piece& piece) const {
    std::vector<BlockPart> parts;
    for (int block = 0; block < std::ssize(levels); ++block) {
      // The first share of a block is the largest, so the pieces take turns at it.
      const view::Piece share{(piece.index + block) % piece.count, piece.count};
      for (const BlockShape& shape : joined_patches(blocks()[block], levels[block], share))
        parts.push_back({block, shape.level, shape.points});
    }
    return parts;
  }

  /// The parts are those of one block, and `out` has a Block for each.
  void read_arrays(std::span<const BlockPart> parts, std::span<view::Block* const> out) const {
    const GridInfo& grid = blocks()[parts[0].block];
    for (const FieldInfo& shown : fields_) {
      check_interruption();
      const auto stored = std::ranges::find(grid.fields, shown.name, &FieldInfo::name);
      std::vector<LevelRegion> regions;
      for (std::size_t i = 0; i < parts.size(); ++i) {
        std::shared_ptr<std::byte>& samples = out[i]->arrays.emplace_back();
        if (stored == grid.fields.end()) continue;
        const Box box =
            LevelMesh{parts[i].level, parts[i].points}.samples(grid.geometry, shown.centering);
        samples = allocate_samples(*stored, box.volume());
        regions.push_back({box, parts[i].level, samples.get()});
      }
      if (regions.empty()) continue;
      mesh_.read(parts[0].block, shown.name, regions);
      // Every block's array has to end up in the type that the mesh's field is shown in.
      const FieldInfo& as_mesh =
          *std::ranges::find(mesh_.info().fields, shown.name, &FieldInfo::name);
      for (std::size_t i = 0; i < parts.size(); ++i)
        convert_samples(out[i]->arrays.back(), regions[i].box.volume(), as_mesh, content_);
    }
  }

  [[nodiscard]] std::vector<view::Block> read(std::span<const BlockPart> parts,
                                              const Known& known) const {
    std::vector<view::Block> result(parts.size());
    std::map<int, std::pair<std::vector<BlockPart>, std::vector<view::Block*>>> missing;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const BlockPart& part = parts[i];
      if (const auto found = known.find(part.key()); found != known.end()) {
        result[i] = found->second;
        continue;
      }
      result[i] = {
          .level = part.level,
          .extent = at_level_zero(part.points, part.level),
          .owned = at_level_zero(part.owned.empty() ? part.points : part.owned, part.level),
          .geometry = {.points = part.points.size()},
          .block = part.block};
      missing[part.block].first.push_back(part);
      missing[part.block].second.push_back(&result[i]);
    }
    for (const auto& entry : missing) read_arrays(entry.second.first, entry.second.second);
    return result;
  }

  [[nodiscard]] State read_levels(BlockRefinement refinement, const view::Piece& piece) const {
    State state{.levels = std::move(refinement.levels)};
    const std::vector<BlockPart> parts = parts_for(state.levels, piece);
    view::Picture& picture = state.picture;
    picture.blocks = read(parts, shown_.known);
    for (std::size_t i = 0; i < parts.size(); ++i) state.known[parts[i].key()] = picture.blocks[i];
    picture.fraction_done = refinement.fraction_done;
    picture.limited_by_budget = refinement.limited_by_budget;
    picture.bytes = bytes_of(parts);
    picture.patches_by_level.resize(mesh_.info().max_level + 1);
    for (const Levels& levels : state.levels) {
      for (const std::int8_t level : levels) ++picture.patches_by_level[level];
    }
    return state;
  }

  view::Content content_;
  CurvilinearMesh owner_;
  const StoredBlocks& mesh_;
  std::vector<FieldInfo> fields_;
  PatchPlanner planner_;
  State shown_;
  State next_;
};

}  // namespace

std::unique_ptr<MeshView> CurvilinearKind::view(const Step& step, const view::Content& content) {
  return std::make_unique<CurvilinearView>(step, content);
}

}  // namespace wavepatch::detail
