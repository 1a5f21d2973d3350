#include "tests/mpi/on_ranks.hpp"
#include "tests/support/static_mesh.hpp"

namespace wavepatch::testing {
namespace {

using AsyncAndSharedParts = OnRanks;

TEST_F(AsyncAndSharedParts, AChangeOnOneRankIsNoticedByAll) {
  WriteOptions options = terrain_options();
  options.files = 3;
  WritePipeline writer(mpi_communicator(MPI_COMM_WORLD), path, options, declare_terrain);
  writer.write_async(TerrainStep(0, 1, rank, ranks).step);
  writer.write_async(TerrainStep(1, 1, rank, ranks).step);
  writer.write(TerrainStep(2, 2, rank, ranks).step);
  EXPECT_EQ(read_shapes(path), (Shapes{{0, 1}, {1, 1}, {2, 2}}));
  EXPECT_EQ(shared_folders(path).size(), 2);

  for (const int step : {3, 4}) {
    MPI_Barrier(MPI_COMM_WORLD);
    TerrainStep changed(step, 2, rank, ranks);
    if (rank == ranks - 1 && step == 3) changed.heights.back() += 1;
    if (rank == ranks - 1 && step == 4) changed.markers.back() += 1;
    writer.write(changed.step);
    EXPECT_EQ(shared_folders(path).size(), step);
  }
}

TEST_F(AsyncAndSharedParts, LongAxesAreFoundAgainByAnotherNumberOfRanks) {
  OutputStep step;
  std::vector<double>& x = step.add_grid({.points = {5000, 1, 1}}).geometry.coordinates[0];
  for (int i = 0; i < 5000; ++i) x.push_back(i);
  if (rank == 0) Writer(path).write(step);
  step.step = 1;
  Writer(MPI_COMM_WORLD, path, {.mode = Mode::append}).write(step);
  EXPECT_EQ(shared_folders(path).size(), 1);
}

TEST_F(AsyncAndSharedParts, RanksMustAgreeOnLongAxesToo) {
  if (ranks == 1) return;
  Geometry geometry{.points = {5000, 1, 1}};
  for (int i = 0; rank > 0 && i < 5000; ++i) geometry.coordinates[0].push_back(i);
  OutputStep step;
  step.add_grid(geometry);
  EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "disagree on 'coordinates'",
                         [&] { writer().write(step); }));
}

}  // namespace
}  // namespace wavepatch::testing
