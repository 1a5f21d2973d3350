#include "tests/mpi/on_ranks.hpp"
#include "tests/support/cell_meshes.hpp"
#include "wavepatch/view.hpp"

namespace wavepatch::testing {
namespace {

class Unstructured : public OnRanks {
 protected:
  OutputStep step_of(const TestMesh& whole, double tolerance, std::int64_t number = 0,
                     int pieces_per_rank = 1) {
    OutputStep step{number};
    pieces.add_mesh(step, tolerance);
    for (int i = 0; i < pieces_per_rank; ++i)
      pieces.add(whole, rank + i * ranks, std::int64_t{ranks} * pieces_per_rank);
    return step;
  }

  [[nodiscard]] UnstructuredMesh stored(std::int64_t step = 0) const {
    return Dataset(path).step(step).unstructured();
  }

  void expect_whole(const TestMesh& whole, double tolerance, std::int64_t step = 0) const {
    if (rank != ranks - 1) return;
    const MeshPiece all = stored(step).read();
    EXPECT_EQ(all.points, whole.points());
    EXPECT_EQ(all.cells.count(), whole.cells.count());
    EXPECT_EQ(stored(step).info().points, whole.points());
    EXPECT_EQ(all.point_numbers.back(), whole.points() - 1);
    EXPECT_TRUE(is_part_of(whole, all, tolerance));
    EXPECT_TRUE(Dataset(path).step(step).verify().empty());
  }

  [[nodiscard]] std::int64_t shared_folders() const {
    return std::distance(fs::directory_iterator(fs::path(path) / "steps/shared"), {});
  }

  MeshPieces pieces;
};

TEST_F(Unstructured, ValuesDoNotDependOnRanksPiecesFilesOrThreads) {
  for (const std::optional<unsigned> seed : {std::optional<unsigned>(), std::optional(1U)}) {
    const TestMesh whole({41, 30, 29}, seed);
    writer({.files = 3, .buffer_bytes = 1 << 16, .threads = 2}).write(step_of(whole, 0.05, 0, 2));
    expect_whole(whole, 0.05);
    if (rank == 0) {
      OutputStep step;
      pieces.add_mesh(step, 0.05);
      pieces.add(whole, 0, 1);
      Writer(scratch_ / "alone.wvp", {.mode = Mode::overwrite, .sync = false}).write(step);
      const MeshPiece alone = Dataset(scratch_ / "alone.wvp").last_step().unstructured().read();
      EXPECT_EQ(alone.cells.connectivity, whole.cells.connectivity);
      EXPECT_EQ(alone.cells.faces, whole.cells.faces);
      const MeshPiece joined = stored().read();
      std::vector<double> in_order(joined.points);
      for (std::int64_t p = 0; p < joined.points; ++p)
        in_order[TestMesh::number_of(joined.point_ids[p])] = joined.values<double>("p")[p];
      EXPECT_TRUE(std::ranges::equal(in_order, alone.values<double>("p")));
      EXPECT_LT(stored().info().fields[1].range[0].max, 200);
    }
    MPI_Barrier(MPI_COMM_WORLD);
  }
}

TEST_F(Unstructured, AMeshIsStoredOnceAndMovingPointsLeaveTheCellsAlone) {
  TestMesh whole({20, 12, 10}, 2);
  {
    Writer out = writer();
    const StepStatistics first = out.write(step_of(whole, 0, 0));
    out.write_async(step_of(whole, 0, 1));
    const StepStatistics second = out.wait().value();
    EXPECT_GT(first.stored_bytes, second.stored_bytes + first.info.unstructured[0].mesh_bytes);
    EXPECT_EQ(shared_folders(), 2);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  Writer restarted(MPI_COMM_WORLD, path,
                   {.mode = Mode::append, .repeat = Repeat::replace, .sync = false});
  restarted.write(step_of(whole, 0, 2));
  EXPECT_EQ(shared_folders(), 2);
  whole.drift = 0.25;
  restarted.write(step_of(whole, 0, 0));
  EXPECT_EQ(shared_folders(), 3);
  expect_whole(whole, 0, 0);
  whole.drift = 0;
  expect_whole(whole, 0, 1);
  const TestMesh other({20, 12, 10}, 3);
  restarted.write(step_of(other, 0, 3));
  expect_whole(other, 0, 3);
}

TEST_F(Unstructured, PartsHaveEachCellOnceAndLayersOfGhosts) {
  const TestMesh whole({48, 40, 36}, 4);
  writer().write(step_of(whole, 0.1));
  for (const int layers : {0, 1, 2}) {
    const int parts = layers == 1 ? ranks : ranks + 1;
    const MeshPiece piece = stored().read({.part = rank, .parts = parts, .ghost_layers = layers});
    EXPECT_TRUE(is_part_of(whole, piece, 0.1));
    if (layers == 0 || parts == 1) continue;
    std::vector<int> depths(whole.cells.count(), -1);
    for (std::int64_t c = 0; c < piece.cells.count(); ++c) {
      if (piece.ghost_cells[c] == 0) depths[TestMesh::number_of(piece.cell_ids[c])] = 0;
    }
    for (int layer = 1; layer <= layers; ++layer) {
      std::vector<bool> reached(whole.points());
      for (std::int64_t c = 0; c < whole.cells.count(); ++c) {
        for (const std::int64_t p : whole.points_of(c)) reached[p] = reached[p] || depths[c] >= 0;
      }
      for (std::int64_t c = 0; c < whole.cells.count(); ++c) {
        if (depths[c] < 0 &&
            std::ranges::any_of(whole.points_of(c), [&](auto p) { return bool(reached[p]); }))
          depths[c] = layer;
      }
    }
    EXPECT_EQ(piece.cells.count(), whole.cells.count() - std::ranges::count(depths, -1));
    if (parts != ranks) continue;
    std::array<std::int64_t, 2> owned{std::ranges::count(piece.ghost_points, 0),
                                      std::ranges::count(piece.ghost_cells, 0)};
    MPI_Allreduce(MPI_IN_PLACE, owned.data(), 2, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    EXPECT_EQ(owned, (std::array{whole.points(), whole.cells.count()}));
  }
}

TEST_F(Unstructured, QueriesFindTheirCellsAndPicturesTheOuterSurface) {
  const TestMesh whole({70, 60, 56});
  writer().write(step_of(whole, 0));
  if (rank != 0) return;
  const Dataset dataset(path);
  const MeshPiece box = dataset.last_step().unstructured().read({.bounds = {{5, 5, 5}, {9, 9, 7}}});
  EXPECT_TRUE(is_part_of(whole, box, 0));
  EXPECT_LT(dataset.statistics().bytes_read, dataset.last_step().info().stored_bytes / 3);
  const MeshPiece level = stored().read({.filters = {{"p", 97.0, 97.0}, {"c", 90.0}}});
  std::array<std::int64_t, 2> expected{};
  for (std::int64_t c = 0; c < whole.cells.count(); ++c) {
    std::array<Interval, 4> ranges;
    for (const std::int64_t p : whole.points_of(c)) {
      for (int a = 0; a < 3; ++a) ranges[a].include({whole.position(p)[a], whole.position(p)[a]});
      ranges[3].include({whole.on_point(p), whole.on_point(p)});
    }
    expected[0] += ranges[0].meets({5, 9}) && ranges[1].meets({5, 9}) && ranges[2].meets({5, 7});
    expected[1] += ranges[3].meets({97, 97}) && whole.on_cell(c) >= 90;
  }
  EXPECT_GT(expected[1], 0);
  EXPECT_EQ(expected, (std::array{box.cells.count(), level.cells.count()}));

  ViewSession session(dataset.last_step(), {.kind = kUnstructuredKind, .fields = {"p"}});
  const view::Camera camera{
      {0.02, 0, 0, -0.7, 0, 0.02, 0, -0.6, 0, 0, 1, 0, 0, 0, 0, 1}, {0, 0, 1, 0}, 900, 900};
  view::Focus focus{.drawings = {{.camera = camera, .outer_faces = true}}, .is_final = true};
  const auto cells_shown = [&] { return session.shown()->blocks[0].piece->cells.count(); };
  session.picture(focus);
  EXPECT_GT(cells_shown(), 1000);
  session.refine(focus);
  const auto is_wedge_on_floor = [](const Index3& at) {
    return at[2] == 0 && (at[0] + 2 * at[1]) % 7 == 1;
  };
  EXPECT_EQ(cells_shown(), 2 * (70 * 60 + 60 * 56 + 70 * 56) +
                               std::ranges::count_if(whole.cubes_of_cells, is_wedge_on_floor));
  EXPECT_TRUE(session.is_sharp(focus));

  focus.drawings = {{.camera = camera, .planes = {{0, 1, 0, -1.2}}}};
  EXPECT_FALSE(session.suits(focus));
  session.picture(focus);
  EXPECT_LT(cells_shown(), whole.cells.count());
  session.refine(focus);
  EXPECT_GT(session.shown()->full_chunks, 0);
  EXPECT_LT(session.shown()->full_chunks, stored().info().chunks);
}

TEST_F(Unstructured, BadCellsAreNamedOnEveryRankAndTheWriterGoesOn) {
  const TestMesh whole({16, 3, 3});
  Writer out = writer();
  out.write(step_of(whole, 0));
  const auto expect_refused = [&](std::string_view text, const auto& spoil) {
    OutputStep step = step_of(whole, 0, 1);
    if (rank == ranks - 1) spoil(pieces.last(), step.unstructured[0]);
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, text, [&] { out.write(step); }));
  };
  const std::string place = concat("on rank ", ranks - 1, ": ");
  expect_refused(place + "cell 1: it has the point 9999",
                 [](auto& own, auto&) { own.connectivity[own.offsets[1]] = 9999; });
  expect_refused(place + "cell 0: it has the point -1",
                 [](auto& own, auto&) { own.connectivity[0] = -1; });
  expect_refused("which a pyramid cannot have; it takes 5",
                 [](auto& own, auto&) { own.types[2] = CellType::pyramid; });
  expect_refused(place + "cell 2: its type is 200",
                 [](auto& own, auto&) { own.types[2] = CellType{200}; });
  expect_refused(place + "cell 0: its offsets", [](auto& own, auto&) { own.offsets[1] = -5; });
  expect_refused("has y = nan", [](auto& own, auto&) { own.positions.back()[1] = NAN; });
  expect_refused("its faces are missing", [](auto&, auto& mesh) { mesh.pieces[0].faces = {}; });
  expect_refused("field 'c': it has 0 values",
                 [](auto&, auto& mesh) { mesh.fields[2].arrays.clear(); });
  expect_refused("'cell_ids' has 2 entries",
                 [](auto&, auto& mesh) { mesh.pieces[0].cell_ids.count = 2; });
  out.write(step_of(whole, 0, 1));
  expect_whole(whole, 0, 1);
}

TEST_F(Unstructured, DifferentPointsCannotShareANumber) {
  const std::array positions{0.0, 0.0, 1.0, 0.0};
  const std::array ends{0, 1};
  const std::array numbers{7, 7};
  OutputStep step;
  OutputUnstructured& mesh = step.add_unstructured();
  mesh.add_field<double>(kPosition, {.components = 2}).add_array(2, positions.data());
  mesh.add_piece(
      {.points = 2, .cell_type = CellType::line, .connectivity = ends, .point_numbers = numbers});
  EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "number 7 is given to different points",
                         [&] { writer().write(step); }));
}

TEST_F(Unstructured, OnlyAnIdAtTheSamePlaceJoinsPointsAndUnusedOnesStay) {
  // Each rank has a segment and a loose point. Both ends of the line have the id 0.
  const double x = rank;
  const std::array positions{x, 0.0, x + 1, 0.0, x, 5.0};
  const std::array<int, 3> ids{rank, (rank + 1) % ranks, 1000 + rank};
  const std::array<std::int16_t, 2> segment{1, 2};
  const std::array<double, 3> values{NAN, -9999, x};
  OutputStep step;
  OutputUnstructured& mesh = step.add_unstructured("line");
  mesh.is_poly_data = true;
  mesh.add_piece({.points = 3,
                  .cell_type = CellType::line,
                  .connectivity = segment,
                  .first_point = 1,
                  .point_ids = ids});
  mesh.add_field<double>(kPosition, {.components = 2}).add_array(3, positions.data());
  mesh.add_field<double>("v", {.relative_tolerance = 0.1, .fill = -9999.0})
      .add_array(3, values.data());
  writer().write(step);
  const MeshPiece all = stored().read();
  EXPECT_EQ(all.points, 2 * ranks + 1);
  EXPECT_EQ(all.cells.count(), ranks);
  const std::span read = all.values<double>("v");
  EXPECT_TRUE(std::isnan(read[0]));
  EXPECT_EQ(std::ranges::count(read, -9999), ranks);
  EXPECT_EQ(read.back(), ranks - 1);
  EXPECT_EQ(stored().read({.bounds = {{-1, 4, 0}, {0.5, 6, 0}}}).points, 1);
}

TEST_F(Unstructured, JoinedPointsThatMoveApartGetTheirOwnValuesAgain) {
  // Two pieces on each rank make a chain of segments, far from the origin. It breaks in step 2.
  const std::array ends{0, 1};
  Writer out = writer();
  for (const int number : {0, 1, 2}) {
    OutputStep step{.step = number};
    OutputUnstructured& mesh = step.add_unstructured();
    OutputTableField& field = mesh.add_field<double>(kPosition, {.components = 2});
    const auto start_of = [&](int link) { return 5e6 + number + link * (number < 2 ? 1 : 1.25); };
    std::array<std::array<double, 4>, 2> positions{};
    std::array<std::array<int, 2>, 2> ids{};
    for (const int i : {0, 1}) {
      const int link = 2 * rank + i;
      positions[i] = {start_of(link), 0, start_of(link) + 1 + 1e-8, 0};
      ids[i] = {link, link + 1};
      mesh.add_piece(
          {.points = 2, .cell_type = CellType::line, .connectivity = ends, .point_ids = ids[i]});
      field.add_array(2, positions[i].data());
    }
    out.write(step);
    const MeshPiece all = Dataset(path).step(number).unstructured().read();
    EXPECT_EQ(all.points, number < 2 ? 2 * ranks + 1 : 4 * ranks);
    for (int link = 0; link < 2 * ranks; ++link) {
      EXPECT_NEAR(all.values<double>(kPosition)[2 * all.cells.connectivity[2 * link]],
                  start_of(link), 1e-7);
    }
  }
}

TEST_F(Unstructured, TheSidesOfAThinPeriodicMeshStayApart) {
  const auto x = static_cast<float>(1000 * rank);
  const std::array<float, 8> positions{x, 0, x + 1000, 0, x + 1000, 1e-4F, x, 1e-4F};
  const std::array corners{0, 1, 2, 3};
  const std::array ids{rank, rank + 1, rank + 1, rank};
  OutputStep step;
  OutputUnstructured& mesh = step.add_unstructured();
  mesh.add_field<float>(kPosition, {.components = 2}).add_array(4, positions.data());
  mesh.add_piece(
      {.points = 4, .cell_type = CellType::quad, .connectivity = corners, .point_ids = ids});
  writer().write(step);
  const MeshPiece all = stored().read();
  EXPECT_EQ(all.points, 2 * ranks + 2);
  for (std::size_t i = 0; i < all.cells.connectivity.size(); ++i)
    EXPECT_EQ(all.values<float>(kPosition)[2 * all.cells.connectivity[i] + 1],
              positions[i % 4 * 2 + 1]);
}

TEST_F(Unstructured, AMeshJoinsAStepThatIsAddedToAndRanksMayLeaveItOut) {
  const TestMesh whole({8, 3, 3});
  const auto on_one_rank = [&](const std::string& name) {
    OutputStep step;
    if (rank != ranks - 1) return step;
    pieces.add_mesh(step, 0, name);
    pieces.add(whole, 0, 1);
    return step;
  };
  Writer out = writer();
  out.write(on_one_rank("a"));
  out.add_to_last_step(on_one_rank("b"));
  out.add_to_last_step(on_one_rank("a"));
  OutputStep nothing;
  nothing.add_unstructured("empty");
  EXPECT_EQ(out.add_to_last_step(nothing).info.unstructured.size(), 3);
  const Step step = Dataset(path).last_step();
  for (const char* name : {"a", "b"})
    EXPECT_TRUE(is_part_of(whole, step.unstructured(name).read(), 0));
  EXPECT_EQ(step.unstructured("empty").read().points, 0);
  EXPECT_TRUE(step.verify().empty());
}

}  // namespace
}  // namespace wavepatch::testing
