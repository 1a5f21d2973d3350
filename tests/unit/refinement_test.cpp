#include "reader/refine/level_plan.hpp"
#include "tests/support/samples.hpp"

namespace wavepatch::testing {
namespace {

/// Looks along z at the square of this half-width, in 1000 x 1000 pixels.
Viewport looking_at(double x, double y, double half) {
  return {
      {1 / half, 0, 0, -x / half, 0, 1 / half, 0, -y / half, 0, 0, 0, 0, 0, 0, 0, 1}, 1000, 1000};
}

class Refining : public ::testing::Test {
 protected:
  /// Returns the number of passes.
  int settle() {
    if (levels_.empty())
      levels_.assign(patches().count(), static_cast<std::int8_t>(coarse_level(grid_, focus_)));
    for (int passes = 1; passes < 100; ++passes) {
      last_ = next_pass(grid_, focus_, levels_);
      levels_ = last_.levels;
      EXPECT_LE(bytes(), focus_.budget_bytes);
      if (last_.fraction_done == 1) return passes;
    }
    ADD_FAILURE() << "refinement does not end";
    return 0;
  }
  [[nodiscard]] PatchGrid patches() const { return {grid_, Centering::point}; }
  [[nodiscard]] int level_at(const Index3& position) const {
    return levels_[patches().number(position)];
  }
  [[nodiscard]] std::vector<LevelMesh> meshes() const {
    return meshes_for(grid_, levels_, {{}, patches().counts()}, focus_.one_level);
  }
  [[nodiscard]] double bytes() const {
    double sum = 0;
    for (const LevelMesh& mesh : meshes())
      sum += static_cast<double>(mesh.points.volume()) * focus_.sample_bytes;
    return sum;
  }

  GridInfo grid_{"", {.points = {1025, 1025, 1025}}, {64, 64, 64}, {}};
  Focus focus_{
      .viewports = {looking_at(512, 512, 2000)}, .budget_bytes = 512 << 20, .sample_bytes = 4};
  Levels levels_;
  Refinement last_;
};

TEST_F(Refining, StopsWhenCellsAreAPixelWide) {
  EXPECT_GT(settle(), 1);
  EXPECT_EQ(meshes(), (std::vector<LevelMesh>{{2, {{}, {257, 257, 257}}}}));
  EXPECT_FALSE(last_.limited_by_budget);
  EXPECT_EQ(next_pass(grid_, focus_, levels_).levels, levels_);
}

TEST_F(Refining, StopsAtTheBudget) {
  focus_.viewports = {looking_at(512, 512, 520)};
  settle();
  EXPECT_TRUE(last_.limited_by_budget);
  EXPECT_GT(bytes(), 0.9 * focus_.budget_bytes);
}

TEST_F(Refining, FollowsTheCameraAndLetsGoOfTheRest) {
  focus_.viewports = {looking_at(96, 96, 20)};
  settle();
  EXPECT_EQ(level_at({1, 1, 9}), 0);
  EXPECT_EQ(level_at({10, 10, 9}), 4);
  focus_.viewports = {looking_at(672, 672, 20)};
  settle();
  EXPECT_EQ(level_at({1, 1, 9}), 4);
  EXPECT_EQ(level_at({10, 10, 9}), 0);
}

TEST_F(Refining, InPerspectiveWhatIsNearIsFinerAndWhatIsBehindIsNot) {
  focus_.budget_bytes = 1e10;
  focus_.viewports = {
      {{0.2, 0, 0, -102.4, 0, 0.2, 0, -102.4, 0, 0, 0, 0, 0, 0, 1, -300}, 1000, 1000}};
  settle();
  EXPECT_EQ(level_at({8, 8, 5}), 0);
  EXPECT_EQ(level_at({8, 8, 15}), 2);
  EXPECT_EQ(level_at({8, 8, 2}), 4);
}

TEST_F(Refining, KeepsToARegionToPlanesAndToFlaggedPatches) {
  focus_.viewports = {looking_at(512, 512, 520)};
  const auto finest = [&] {
    settle();
    return std::count(levels_.begin(), levels_.end(), 0);
  };
  focus_.region = Hull{{{70, 130}, {70, 80}, {1, 200}}};
  EXPECT_EQ(finest(), 2 * 1 * 4);
  focus_.planes = {{0, 0, 1, -100}};
  EXPECT_EQ(finest(), 2);
  focus_.patches.resize(levels_.size());
  focus_.patches[patches().number({2, 1, 1})] = true;
  EXPECT_EQ(finest(), 1);
}

TEST_F(Refining, OneLevelIsOneMeshOverWhatIsVisible) {
  focus_.viewports = {looking_at(96, 96, 40)};
  focus_.one_level = true;
  settle();
  EXPECT_EQ(meshes(), (std::vector<LevelMesh>{{0, {{}, {193, 193, 1025}}}}));
}

TEST_F(Refining, MeshesCoverEveryPatchOnceAtItsLevel) {
  std::mt19937 random(5);
  grid_ = {"", {.points = {97, 65, 33}}, {16, 16, 16}, {}};
  for (int trial = 0; trial < 20; ++trial) {
    levels_.resize(patches().count());
    for (std::int8_t& level : levels_) level = static_cast<std::int8_t>(random() % (1 + trial % 5));
    std::vector<int> covered(levels_.size());
    for (const LevelMesh& mesh : meshes()) {
      Box cells = at_level_zero(mesh.points, mesh.level);
      for (std::int64_t& end : cells.hi) --end;
      ASSERT_FALSE(cells.empty());
      for (const std::int64_t patch : patches().patches_in(cells)) {
        ASSERT_TRUE(cells.contains(patches().box(patch)) && levels_[patch] == mesh.level);
        ++covered[patch];
      }
    }
    for (const std::int64_t patch : patches().patches_in({{}, {96, 64, 32}}))
      ASSERT_EQ(covered[patch], 1);
  }
}

}  // namespace
}  // namespace wavepatch::testing
