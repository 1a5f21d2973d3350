#include "wavepatch/support/patch_size.hpp"

#include "tests/support/samples.hpp"

namespace wavepatch::testing {
namespace {

TEST(PatchSize, GrowsOnlyInLargeThinGrids) {
  const auto chosen = [](const Index3& points) { return choose_patch(points, kAnyPatch); };
  for (const Index3& points :
       {Index3{4096, 4096, 4096}, {4096, 4096, 17}, {300, 300, 1}, {1, 1, 1}}) {
    EXPECT_EQ(chosen(points), kUsualPatch) << concat(points);
  }
  EXPECT_EQ(chosen({4096, 4096, 1}), (Index3{1024, 1024, 64}));
  EXPECT_EQ(chosen({1, 1024, 1024}), (Index3{64, 256, 256}));
  EXPECT_EQ(chosen({4096, 4096, 4}), (Index3{256, 256, 64}));
  EXPECT_EQ(chosen({1 << 24, 1, 1}), (Index3{4096, 64, 64}));
  EXPECT_EQ(chosen({1 << 24, 100, 1}), (Index3{4096, 128, 64}));
  EXPECT_EQ(choose_patch({4096, 4096, 1}, {8, 16, 32}), (Index3{8, 16, 32}));
}

using DefaultPatches = InScratch;

TEST_F(DefaultPatches, MakeSmoothPlanesAndLinesSeveralTimesSmaller) {
  for (const Index3& size : {Index3{1025, 1000, 1}, {1, 1025, 1000}, {100'000, 1, 1}}) {
    const auto samples = sample<float>({{}, size}, [](const Index3& at) {
      return std::sin(0.01 * at[0] + 0.007 * at[2]) * std::cos(0.013 * at[1]);
    });
    const auto bytes = [&](const Index3& patch) {
      const StepStatistics written = write(size, samples, {.tolerance = 1e-3}, {.patch = patch});
      EXPECT_TRUE(within(read_all<float>(), samples, 1e-3));
      return written.info.grids[0].fields[0].stored_bytes;
    };
    EXPECT_LT(2 * bytes(kAnyPatch), bytes(kUsualPatch)) << concat(size);
  }
}

TEST_F(DefaultPatches, AreNotChosenAxisByAxis) {
  EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "a power of two", [&] {
    Writer(path, {.patch = {64, 0, 64}});
  }));
}

}  // namespace
}  // namespace wavepatch::testing
