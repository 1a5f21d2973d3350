#include "tests/mpi/on_ranks.hpp"
#include "wavepatch/view.hpp"

namespace wavepatch::testing {
namespace {

/// A ring, whose first and last points along x meet.
std::array<float, 3> ring_point(const Index3& at, const Index3& points) {
  const double turn =
      2 * M_PI * static_cast<double>(at[0] % (points[0] - 1)) / static_cast<double>(points[0] - 1);
  const double radius = 10 + 0.1 * static_cast<double>(at[1]);
  return {static_cast<float>(radius * std::cos(turn)), static_cast<float>(radius * std::sin(turn)),
          0.1F * static_cast<float>(at[2])};
}

class Curvilinear : public OnRanks {
 protected:
  void add_ring(OutputCurvilinear& mesh, const Index3& points, const std::string& name = {}) {
    OutputGrid& block = mesh.add_block(points, name);
    const Box mine = brick({{}, points});
    std::vector<float>& positions = arrays.emplace_back();
    for_each_index(mine, [&](const Index3& at) {
      for (const float along : ring_point(at, points)) positions.push_back(along);
    });
    block.add_field<float>(kPosition, {.components = 3}).add_box(mine, positions.data());
    block.add_field<float>("p", {.tolerance = 0.05})
        .add_box(mine, arrays.emplace_back(sample<float>(mine, smooth)).data());
    const Box cells = brick(block.geometry.extent(Centering::cell));
    block.add_field<float>("c", {.centering = Centering::cell})
        .add_box(cells, arrays.emplace_back(sample<float>(cells, smooth)).data());
  }

  static void expect_ring(const CurvilinearBlock& block, int level) {
    const Index3 points = block.info().geometry.points;
    const auto at_zero = [&](Index3 at) {
      for (int a = 0; a < 3; ++a) at[a] = std::min(at[a] << level, points[a] - 1);
      return at;
    };
    const auto value = [&](const Index3& at) { return smooth(at_zero(at)); };
    const Box all = block.extent(Centering::point, level);
    EXPECT_EQ(at_zero({all.hi[0] - 1, all.hi[1] - 1, all.hi[2] - 1}),
              (Index3{points[0] - 1, points[1] - 1, points[2] - 1}));
    std::vector<float> positions;
    for_each_index(all, [&](const Index3& at) {
      for (const float along : ring_point(at_zero(at), points)) positions.push_back(along);
    });
    EXPECT_TRUE(within(block.read<float>(kPosition, level), positions, 0)) << level;
    EXPECT_TRUE(within(block.read<float>("p", level), sample<float>(all, value), 0.05)) << level;
    const Box corner{{all.hi[0] / 2, all.hi[1] - 1, 0}, all.hi};
    EXPECT_TRUE(within(block.read<float>("p", level, corner), sample<float>(corner, value), 0.05));
    EXPECT_TRUE(within(block.read<float>("c", level),
                       sample<float>(block.extent(Centering::cell, level), value), 0));
  }

  std::deque<std::vector<float>> arrays;
};

TEST_F(Curvilinear, EveryLevelOfEveryBlockKeepsItsLastPoints) {
  OutputStep step;
  OutputCurvilinear& mesh = step.add_curvilinear("rings");
  add_ring(mesh, {70, 23, 17}, "solid");
  add_ring(mesh, {44, 1, 30}, "surface");
  Writer out = writer({.patch = {16, 16, 16}});
  const StepStatistics first = out.write(step);
  step.step = 1;
  EXPECT_LT(out.write(step).stored_bytes + first.info.curvilinear[0].fields[0].stored_bytes,
            first.stored_bytes);
  const CurvilinearMesh stored = Dataset(path).last_step().curvilinear();
  for (int level = rank; level <= stored.info().max_level; level += ranks) {
    for (const char* name : {"solid", "surface"}) expect_ring(stored.block(name), level);
  }

  const Bounds bounds{{-11, 2, 0.55}, {-9, 4, 0.85}};
  const BoxList found(stored.block("solid").boxes_meeting(bounds));
  int inside = 0;
  for_each_index({{}, {70, 23, 17}}, [&](const Index3& at) {
    const auto [x, y, z] = ring_point(at, {70, 23, 17});
    if (x < -11 || x > -9 || y < 2 || y > 4 || z < 0.55 || z > 0.85) return;
    EXPECT_FALSE(found.meeting({at, {at[0] + 1, at[1] + 1, at[2] + 1}}).empty());
    ++inside;
  });
  EXPECT_GT(inside, 10);
  EXPECT_LT(found.volume(), 8 * inside);
}

TEST_F(Curvilinear, TheFirstPictureOfALargeBlockDecodesNoPatchWhole) {
  OutputStep step;
  add_ring(step.add_curvilinear(), {260, 132, 124});
  const StepStatistics written = writer().write(step);
  if (rank != 0) return;
  const Dataset dataset(path);
  ViewSession session(dataset.last_step(), {.kind = kCurvilinearKind, .fields = {"p", "c"}});
  EXPECT_EQ(session.picture({}).blocks.at(0).level, 2);
  EXPECT_LT(dataset.statistics().bytes_read, written.stored_bytes / 8);
  expect_ring(dataset.last_step().curvilinear().block(), 2);
  expect_ring(dataset.last_step().curvilinear().block(), 5);
}

TEST_F(Curvilinear, APositionThatIsNotFiniteOrMissingIsRefused) {
  OutputStep step;
  add_ring(step.add_curvilinear(), {9, 5, 4}, "ring");
  if (rank == ranks - 1) arrays[0].back() = INFINITY;
  Writer out = writer();
  EXPECT_TRUE(fails_with(
      ErrorKind::invalid_argument,
      concat("on rank ", ranks - 1, ": block 'ring': cell (7, 3, 2): point (8, 4, 3) has z = inf"),
      [&] { out.write(step); }));
  step.curvilinear[0].blocks[0].fields.pop_front();
  EXPECT_TRUE(
      fails_with(ErrorKind::invalid_argument, "has no field 'position'", [&] { out.write(step); }));
}

}  // namespace
}  // namespace wavepatch::testing
