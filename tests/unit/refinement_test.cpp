#include <numeric>

#include "core/geometry/level_mesh.hpp"
#include "meshes/grid/read/block_plan.hpp"
#include "meshes/grid/read/place_plan.hpp"
#include "reader/view/visibility.hpp"
#include "tests/support/samples.hpp"

namespace wavepatch::testing {
namespace {

/// Looks along z at the square of this half-width, in 1000 x 1000 pixels.
view::Drawing looking_at(double x, double y, double half) {
  return {{{1 / half, 0, 0, -x / half, 0, 1 / half, 0, -y / half, 0, 0, 0, 0, 0, 0, 0, 1},
           {0, 0, 1, 0},
           1000,
           1000}};
}

class Refining : public ::testing::Test {
 protected:
  /// Returns the number of passes.
  int settle(const view::Drawing& drawing) {
    goal_.pixels = cell_pixels(grid_, drawing);
    const int coarse = coarse_level(grid_, goal_.sample_bytes, goal_.budget_bytes);
    if (levels_.empty()) levels_.assign(patches().count(), static_cast<std::int8_t>(coarse));
    for (int passes = 1; passes < 100; ++passes) {
      last_ = next_pass(grid_, goal_, levels_);
      levels_ = last_.levels;
      EXPECT_LE(bytes(), 1.01 * goal_.budget_bytes);
      if (last_.fraction_done == 1) return passes;
    }
    ADD_FAILURE() << "refinement does not end";
    return 0;
  }
  [[nodiscard]] PatchGrid patches() const { return {grid_, Centering::point}; }
  [[nodiscard]] int level_at(const Index3& position) const {
    return levels_[patches().number(position)];
  }
  [[nodiscard]] std::vector<BlockShape> blocks(const view::Piece& piece = {}) const {
    return (goal_.one_block ? one_block_for : blocks_for)(grid_, levels_, piece);
  }
  [[nodiscard]] double bytes() const {
    double sum = 0;
    for (const BlockShape& block : blocks())
      sum += static_cast<double>(block.points.volume()) * goal_.sample_bytes;
    return sum;
  }

  GridInfo grid_{"", {.points = {1025, 1025, 1025}}, {64, 64, 64}, {}};
  LevelGoal goal_{.pixels = {}, .budget_bytes = 512 << 20, .sample_bytes = 4};
  Levels levels_;
  Refinement last_;
};

TEST_F(Refining, StopsWhenCellsAreAPixelWide) {
  EXPECT_GT(settle(looking_at(512, 512, 2000)), 1);
  EXPECT_EQ(level_at({0, 0, 0}), 2);
  EXPECT_EQ(level_at({15, 15, 15}), 2);
  EXPECT_EQ(blocks().size(), 8);
  EXPECT_FALSE(last_.limited_by_budget);
  EXPECT_EQ(next_pass(grid_, goal_, levels_).levels, levels_);
}

TEST_F(Refining, StopsAtTheBudget) {
  settle(looking_at(512, 512, 520));
  EXPECT_TRUE(last_.limited_by_budget);
  EXPECT_GT(bytes(), 0.9 * goal_.budget_bytes);
}

TEST_F(Refining, APictureThatIsSavedTakesOnePass) {
  goal_.at_once = true;
  EXPECT_EQ(settle(looking_at(512, 512, 2000)), 1);
  EXPECT_EQ(level_at({3, 4, 5}), 2);
}

TEST_F(Refining, FollowsTheCameraAndLetsGoOfTheRest) {
  settle(looking_at(96, 96, 20));
  EXPECT_EQ(level_at({1, 1, 9}), 0);
  EXPECT_EQ(level_at({10, 10, 9}), 4);
  settle(looking_at(672, 672, 20));
  EXPECT_EQ(level_at({1, 1, 9}), 4);
  EXPECT_EQ(level_at({10, 10, 9}), 0);
}

TEST_F(Refining, InPerspectiveWhatIsNearIsFinerAndWhatIsBehindIsNot) {
  goal_.budget_bytes = 1e10;
  settle({{{0.2, 0, 0, -102.4, 0, 0.2, 0, -102.4, 0, 0, 0, 0, 0, 0, 1, -300},
           {512, 512, 300, 1},
           1000,
           1000}});
  EXPECT_EQ(level_at({8, 8, 5}), 0);
  EXPECT_EQ(level_at({8, 8, 15}), 2);
  EXPECT_EQ(level_at({8, 8, 2}), 4);
}

TEST_F(Refining, KeepsToPlanesToTheFacesInSightAndToAllowedPatches) {
  view::Drawing drawing = looking_at(96, 96, 20);
  const auto finest = [&] {
    settle(drawing);
    return std::ranges::count(levels_, 0);
  };
  drawing.planes = {{0, 0, 1, -100}};
  EXPECT_EQ(finest(), 1);
  drawing.outer_faces = true;
  EXPECT_EQ(finest(), 3);
  EXPECT_EQ(level_at({1, 1, 15}), 0);
  goal_.allowed.resize(levels_.size());
  goal_.allowed[patches().number({1, 1, 1})] = true;
  EXPECT_EQ(finest(), 1);
}

TEST_F(Refining, OneBlockIsOverWhatIsVisible) {
  goal_.one_block = true;
  settle(looking_at(96, 96, 40));
  EXPECT_EQ(blocks(), (std::vector<BlockShape>{{0, {{}, {193, 193, 1025}}}}));
}

TEST_F(Refining, BlocksCoverTheDomainOnceWhateverTheSizeLevelsAndPieces) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 400; ++trial) {
    grid_ = {"", {.origin = {1, 2, 3}, .spacing = {0.5, -1, 2}}, {16, 16, 16}, {}};
    for (std::int64_t& points : grid_.geometry.points) points = 2 + static_cast<int>(random() % 70);
    goal_.one_block = trial % 2 == 1;
    levels_.assign(patches().count(), static_cast<std::int8_t>(trial % 5));
    for (std::int8_t& level : levels_) {
      if (!goal_.one_block) level = static_cast<std::int8_t>(random() % (1 + trial % 5));
    }
    const auto size_of = [](const view::Hull& bounds) {
      return std::accumulate(
          bounds.begin(), bounds.end(), 1.0,
          [](double product, const Interval& side) { return product * (side.max - side.min); });
    };
    double covered = 0;
    view::Hull around;
    for (view::Piece piece{0, 1 + trial % 7}; piece.index < piece.count; ++piece.index) {
      for (const BlockShape& block : blocks(piece)) {
        const Geometry geometry = geometry_of(grid_.geometry, block);
        const view::Hull bounds = hull_of(geometry, geometry.extent(Centering::point));
        covered += size_of(bounds);
        for (int axis = 0; axis < 3; ++axis) {
          around[axis].include(bounds[axis]);
          const double true_place =
              grid_.geometry.coordinate(axis, block.points.lo[axis] << block.level);
          const double half_cell =
              std::ldexp(std::abs(grid_.geometry.spacing[axis]), block.level - 1);
          ASSERT_NEAR(geometry.origin[axis], true_place, goal_.one_block ? half_cell : 0);
        }
      }
    }
    const double whole = size_of(hull_of(grid_.geometry, patches().extent()));
    ASSERT_NEAR(covered, whole, 1e-9 * whole) << trial;
    ASSERT_NEAR(size_of(around), whole, 1e-9 * whole) << trial;
  }
}

TEST_F(Refining, APlaneOrALineAlongTheAxesIsOneThinBox) {
  const auto boxes = [&](const view::Places& places) {
    return boxes_at(grid_, 0, patches().extent(), places);
  };
  EXPECT_EQ(boxes({.planes = {{0, 0, 1, -100.5}}}),
            (std::vector<Box>{{{0, 0, 100}, {1025, 1025, 102}}}));
  EXPECT_EQ(boxes({.planes = {{2, 0, 0, -128}}}),
            (std::vector<Box>{{{63, 0, 0}, {66, 1025, 1025}}}));
  EXPECT_EQ(boxes({.probes = {{{-5, 7.5, 9.5}, {2000, 7.5, 9.5}}}}),
            (std::vector<Box>{{{0, 7, 9}, {1025, 9, 11}}}));
  EXPECT_EQ(boxes({.probes = {{{64, 64, 64}, {64, 64, 64}}}}),
            (std::vector<Box>{{{63, 63, 63}, {66, 66, 66}}}));
  EXPECT_TRUE(boxes({.planes = {{0, 0, 1, 5}}}).empty());
}

TEST_F(Refining, TheCellsAtPlacesHoldEveryPointOfThemOnce) {
  std::mt19937 random(7);
  std::uniform_real_distribution<double> anywhere(0, 99);
  grid_ = {"", {.points = {100, 100, 100}}, {16, 16, 16}, {}};
  for (int trial = 0; trial < 50; ++trial) {
    const auto position = [&] {
      return view::Vector{anywhere(random), anywhere(random), anywhere(random)};
    };
    const view::Probe line{position(), position()};
    const view::Vector n = position();
    view::Places places{.probes = {line}};
    if (trial % 2 == 1) {
      // A plane that has the line in it.
      const view::Vector d{line.to[0] - line.from[0], line.to[1] - line.from[1],
                           line.to[2] - line.from[2]};
      const view::Vector m{n[1] * d[2] - n[2] * d[1], n[2] * d[0] - n[0] * d[2],
                           n[0] * d[1] - n[1] * d[0]};
      places = {.planes = {{m[0], m[1], m[2],
                            -std::inner_product(m.begin(), m.end(), line.from.begin(), 0.0)}}};
    }
    std::vector<Box> rows;
    std::int64_t cells = 0;
    for (const Box& box : boxes_at(grid_, 0, patches().extent(), places)) {
      for_each_row_at(grid_, 0, box, places,
                      [&](const Box& row) { cells += rows.emplace_back(row).volume(); });
    }
    EXPECT_LT(cells, trial % 2 == 1 ? 40'000 : 600);
    for (int k = 0; k <= 50; ++k) {
      Box cell;
      for (int axis = 0; axis < 3; ++axis) {
        cell.lo[axis] =
            static_cast<std::int64_t>(std::lerp(line.from[axis], line.to[axis], k / 50.0));
        cell.hi[axis] = cell.lo[axis] + 1;
      }
      ASSERT_EQ(std::ranges::count_if(rows, [&](const Box& row) { return row.contains(cell); }), 1);
    }
  }
}

}  // namespace
}  // namespace wavepatch::testing
