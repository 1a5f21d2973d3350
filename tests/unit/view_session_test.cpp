#include "tests/support/samples.hpp"
#include "wavepatch/view.hpp"

namespace wavepatch::testing {
namespace {

class Viewing : public InScratch {
 protected:
  Viewing() { write(kAll.hi, samples_, {}, {.patch = {16, 16, 16}, .files = 3}); }

  [[nodiscard]] ViewSession session() const { return {cached().last_step(), {.fields = {"f"}}}; }
  [[nodiscard]] Dataset cached() const {
    return Dataset(path, {.threads = 2, .cache_bytes = 1 << 20});
  }

  /// Looks along z at a square around (x, 35), in 500 x 500 pixels.
  static view::Focus looking_at(double x, double half) {
    const view::Camera camera{
        {1 / half, 0, 0, -x / half, 0, 1 / half, 0, -35 / half, 0, 0, 0, 0, 0, 0, 0, 1},
        {0, 0, 1, 0},
        500,
        500};
    return {.drawings = {{camera}}, .budget_bytes = 600'000};
  }

  /// A point beyond a level's last sample repeats it.
  void expect_stored_values(const std::vector<view::Block>& blocks) const {
    for (const view::Block& block : blocks) {
      const auto* values = reinterpret_cast<const float*>(block.arrays[0].get());
      const Box level = kAll.at_level(block.level);
      for_each_index(block.geometry.extent(Centering::point), [&](Index3 at) {
        for (int axis = 0; axis < 3; ++axis) {
          at[axis] = std::min((block.extent.lo[axis] >> block.level) + at[axis], level.hi[axis] - 1)
                     << block.level;
        }
        ASSERT_EQ(*values++, static_cast<float>(turbulent(at)));
      });
    }
  }

  static constexpr Box kAll{{}, {100, 70, 66}};
  std::vector<float> samples_ = sample<float>(kAll, turbulent);
};

TEST_F(Viewing, APictureSharpensWhereTheCameraLooks) {
  ViewSession view = session();
  const view::Focus focus = looking_at(24, 6);
  EXPECT_EQ(view.picture(focus).patches_by_level[0], 0);
  expect_stored_values(view.picture(focus).blocks);
  EXPECT_FALSE(view.is_sharp(focus));
  while (!view.is_done(focus)) view.refine(focus);
  EXPECT_TRUE(view.is_sharp(focus));
  EXPECT_EQ(view.picture(focus).patches_by_level[0], 2 * 5);
  expect_stored_values(view.picture(focus).blocks);
  EXPECT_FALSE(view.refine(focus));
  EXPECT_FALSE(view.is_done(looking_at(72, 6)));
}

TEST_F(Viewing, ACancelledPassLeavesThePictureAndMeasuringGoesOnBesideAPass) {
  ViewSession view = session();
  const std::vector<std::int64_t> first = view.picture(looking_at(24, 6)).patches_by_level;
  for (int x = 8; x < 100; x += 16) {
    view.begin_pass(looking_at(x, 6));
    const std::vector<view::Block> line =
        view.measure({.places = view::Places{.probes = {{{0, 0, 0}, {99, 69, 65}}}}});
    expect_stored_values(line);
    EXPECT_FALSE(view.is_sharp(looking_at(x, 6)));
  }
  view.cancel_pass();
  EXPECT_FALSE(view.finish_pass());
  EXPECT_EQ(view.shown()->patches_by_level, first);
  EXPECT_TRUE(view.refine(looking_at(24, 6)));
}

TEST_F(Viewing, PiecesOfAMeasurementHaveEachCellOnce) {
  const ViewSession view = session();
  std::int64_t cells = 0;
  for (view::Piece piece{0, 5}; piece.index < 5; ++piece.index) {
    const view::Measurement all{.piece = piece, .ghost_layers = 1};
    const std::vector<view::Block> blocks = view.measure(all);
    expect_stored_values(blocks);
    EXPECT_EQ(blocks[0].extent, blocks[0].owned.grown({1, 1, 1}).intersection(kAll));
    EXPECT_EQ(view.bytes_of(all), 4 * blocks[0].extent.volume());
    cells += Geometry{blocks[0].owned.size()}.extent(Centering::cell).volume();
  }
  EXPECT_EQ(cells, 99 * 69 * 65);
}

TEST_F(Viewing, TheFinestLevelThatFits) {
  const ViewSession view = session();
  const double level_one = view.bytes_of({1});
  EXPECT_EQ(view.finest_level_within(level_one), 1);
  EXPECT_EQ(view.finest_level_within(level_one - 1), 2);
  EXPECT_EQ(view.finest_level_within(1), std::nullopt);
  // No coarser level has a point in an odd plane.
  EXPECT_EQ(view.finest_level_within(9000, {0, Box{{0, 0, 3}, {100, 70, 4}}}), std::nullopt);
}

TEST_F(Viewing, AProbeDecodesAtMostEightPatches) {
  const Dataset dataset(path);
  const ViewSession view(dataset.last_step(), {.fields = {"f"}});
  const auto chunks_for = [&](const view::Vector& at) {
    const std::uint64_t before = dataset.statistics().chunks_decoded;
    expect_stored_values(view.measure({.places = view::Places{.probes = {{at, at}}}}));
    return dataset.statistics().chunks_decoded - before;
  };
  EXPECT_EQ(chunks_for({32, 32, 32}), 8 * chunks_for({40, 40, 40}));
}

TEST_F(Viewing, AFailedPassIsReportedOnceAndBadNamesAtOnce) {
  ViewSession view = session();
  view::Focus focus = looking_at(24, 6);
  focus.values = {"g", {0, 1}};
  EXPECT_TRUE(fails_with(ErrorKind::not_found, "'g'", [&] { view.refine(focus); }));
  EXPECT_FALSE(view.finish_pass());
  EXPECT_TRUE(fails_with(ErrorKind::not_found, "no field 'g'",
                         [&] { ViewSession(cached().last_step(), {.fields = {"g"}}); }));
}

}  // namespace
}  // namespace wavepatch::testing
