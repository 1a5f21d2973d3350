// Markers and hidden samples count in no relative tolerance, however the ranks divide them.
#include "tests/mpi/on_ranks.hpp"

namespace wavepatch::testing {
namespace {

class Ranges : public OnRanks {
 protected:
  static Geometry geometry() { return {.points = {41, 30, 19}}; }
  static bool is_hidden(const Index3& at) { return at[0] > 9 && at[0] < 30 && at[2] > 4; }
  /// From 0 to 100 where it is visible. Hidden values vary, so that they cannot pass for markers.
  static double value(const Index3& at) { return is_hidden(at) ? -1e5 * noise(at) : smooth(at); }
  static std::uint8_t flags(const Index3& at, std::uint8_t hiding) {
    return is_hidden(at) ? hiding : 1;
  }

  static Interval visible_range(const Box& box) {
    Interval range;
    for_each_index(box, [&](const Index3& at) {
      const auto stored = static_cast<float>(value(at));
      if (!is_hidden(at)) range.include({stored, stored});
    });
    return range;
  }
};

TEST_F(Ranges, MarkersOnSomeRanksGiveTheValuesOfOneProcess) {
  const auto ocean = [](const Index3& at) {
    if (at[0] < 4 && at[1] < 4) return at[2] < 4 ? 1e20 : -9999;
    return smooth(at);
  };
  const auto written =
      write_bricks<float>({41, 30, 19}, ocean, {.relative_tolerance = 1e-3}, {.patch = {8, 8, 8}});
  EXPECT_LT(open().info().tolerance[0], 0.1);
  EXPECT_TRUE(within(read_all<float>(), written, 0.1));
  write_bricks<float>({41, 30, 19}, smooth, {.tolerance = 30}, {.patch = {8, 8, 8}});
}

TEST_F(Ranges, HiddenSamplesAreStoredButInNoRange) {
  for (const Centering centering : {Centering::point, Centering::cell}) {
    const Box all = geometry().extent(centering);
    const Box mine = brick(all);
    const auto samples = sample<float>(mine, value);
    const auto whole_numbers = sample<std::int32_t>(mine, value);
    const auto mask = sample<std::uint8_t>(
        mine, [&](const Index3& at) { return flags(at, centering == Centering::cell ? 32 : 2); });
    OutputStep step;
    OutputGrid& grid = step.add_grid(geometry());
    grid.add_field<float>("f", {.centering = centering, .relative_tolerance = 1e-3})
        .add_box(mine, samples.data());
    grid.add_field<std::int32_t>("pair", {.components = 2, .centering = centering})
        .add_box(mine, {whole_numbers.data(), whole_numbers.data()});
    grid.add_field<std::uint8_t>("vtkGhostType", {.centering = centering})
        .add_box(mine, mask.data());
    const auto fields = writer({.patch = {8, 8, 8}}).write(step).info.grids[0].fields;

    const Interval visible = visible_range(all);
    EXPECT_EQ(fields[0].range[0], visible);
    EXPECT_DOUBLE_EQ(fields[0].tolerance[0], 1e-3 * (visible.max - visible.min));
    EXPECT_EQ(fields[1].range[1], (Interval{std::floor(visible.min), std::floor(visible.max)}));
    EXPECT_LT(fields[1].magnitude_range.max, 142);
    EXPECT_TRUE(within(Dataset(path).last_step().field("f").read<float>(all),
                       sample<float>(all, value), fields[0].tolerance[0]));
  }
}

TEST_F(Ranges, AMaskOnOtherRanksThanItsFieldIsRefused) {
  if (ranks == 1) return;
  const Box all = geometry().extent(Centering::point);
  const auto samples = sample<float>(all, value);
  const auto mask = sample<std::uint8_t>(all, [](const Index3& at) { return flags(at, 2); });
  OutputStep step;
  OutputGrid& grid = step.add_grid(geometry());
  if (rank == 0)
    grid.add_field<float>("f", {.tolerance = 1e-3, .allow_gaps = true})
        .add_box(all, samples.data());
  if (rank == 1) grid.add_field<std::uint8_t>("vtkGhostType").add_box(all, mask.data());
  EXPECT_TRUE(
      fails_with(ErrorKind::invalid_argument, "for the same boxes", [&] { writer().write(step); }));
}

TEST_F(Ranges, HiddenParticlesAreStoredButInNoRange) {
  const Box all = geometry().extent(Centering::point);
  const Box mine = brick(all);
  const auto x = sample<float>(mine, [](const Index3& at) { return noise(at, 1); });
  const auto y = sample<float>(mine, [](const Index3& at) { return noise(at, 2); });
  const auto values = sample<float>(mine, value);
  const auto mask = sample<std::uint8_t>(mine, [](const Index3& at) { return flags(at, 2); });
  OutputStep step;
  auto& set = step.add_particles("p");
  const std::int64_t count = mine.volume();
  set.add_field<float>("position", {.components = 2}).add_array(count, {x.data(), y.data()});
  set.add_field<float>("f", {.relative_tolerance = 1e-3}).add_array(count, values.data());
  set.add_field<float>("exact").add_array(count, values.data());
  set.add_field<std::uint8_t>("vtkGhostType").add_array(count, mask.data());
  const auto fields = writer().write(step).info.particles[0].fields;

  EXPECT_LT(fields[1].tolerance[0], 0.1);
  EXPECT_EQ(fields[1].range[0], visible_range(all));
  EXPECT_EQ(fields[2].range[0], visible_range(all));
  const Particles found = Dataset(path).last_step().particles("p").read({});
  const auto column = [&](const char* name) {
    return std::vector(found.values<float>(name).begin(), found.values<float>(name).end());
  };
  EXPECT_EQ(std::ssize(column("f")), all.volume());
  EXPECT_TRUE(within(column("f"), column("exact"), fields[1].tolerance[0]));
}

}  // namespace
}  // namespace wavepatch::testing
