#include "tests/mpi/on_ranks.hpp"
#include "tests/support/amr_meshes.hpp"

namespace wavepatch::testing {
namespace {

class Amr : public OnRanks {
 protected:
  static TestAmr two_refinements() {
    return {{.domain = {{}, {16, 16, 16}}, .ratios = {{2, 2, 2}}},
            {{{{}, {8, 16, 16}}, {{8, 0, 0}, {16, 16, 16}}},
             {{{4, 4, 4}, {12, 20, 20}}, {{12, 4, 4}, {24, 20, 20}}}}};
  }

  OutputStep step_of(const TestAmr& mesh, const FieldOptions& options = {},
                     const std::string& name = "f") {
    OutputStep step;
    arrays.add(mesh, step.add_amr(mesh.geometry).add_field<double>(name, options));
    return step;
  }

  static void expect_boxes(const TestAmr& written, const AmrField& field, double tolerance) {
    for (int r = 0; r < std::ssize(written.boxes); ++r) {
      EXPECT_EQ(field.mesh().boxes[r].size(), written.boxes[r].size());
      for (const Box& cells : written.boxes[r]) {
        const Box box = samples_on(cells, field.info().nodal);
        EXPECT_TRUE(within(field.read<double>(r, box), amr_values(r, box, field.info().components),
                           tolerance))
            << concat(field.info().name, ' ', r, ' ', box);
      }
    }
  }

  AmrArrays arrays{rank, ranks};
};

void expect_uniform_reads(const TestAmr& mesh, const AmrField& field) {
  for (int r = 0; r < std::ssize(mesh.boxes); ++r) {
    const Box around =
        (mesh.boxes[r].empty() ? Box{{}, {1, 1, 1}} : mesh.boxes[r][0]).grown({5, 3, 2});
    const Box box = around.intersection(field.extent(r));
    if (box.empty()) continue;
    EXPECT_TRUE(
        within(field.read<double>(r, box),
               sample<double>(box, [&](const Index3& at) { return mesh.finest_value(r, at); }), 0));
    const std::vector<double> own = field.read<double>(r, box, Unrefined::gap);
    EXPECT_EQ(std::ranges::count_if(own, [](double value) { return !std::isnan(value); }),
              BoxList(field.mesh().boxes[r].within(box)).volume());
  }
}

void expect_values_found(const TestAmr& mesh, const AmrField& field) {
  for (int r = 0; r < std::ssize(mesh.boxes); ++r) {
    const Interval wanted{200.0 * r + 70, 200.0 * r + 75};
    const BoxList found(field.boxes_meeting(r, wanted));
    for (const Box& box : mesh.boxes[r]) {
      for_each_index(box, [&](const Index3& at) {
        if (amr_value(r, at) < wanted.min || amr_value(r, at) > wanted.max) return;
        EXPECT_EQ(found.meeting({at, {at[0] + 1, at[1] + 1, at[2] + 1}}).size(), 1);
      });
    }
    EXPECT_TRUE(field.boxes_meeting(r, {200.0 * r + 120, 200.0 * r + 190}).empty());
  }
}

TEST_F(Amr, RandomMeshesComeBackWithinTheBound) {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    const TestAmr mesh = TestAmr::random(seed);
    const bool deep = mesh.geometry.dimensions == 3;
    const Codec codec = seed % 4 == 3 ? Codec::zfp : Codec::interp;
    OutputStep step;
    OutputAmr& output = step.add_amr(mesh.geometry, "gas");
    arrays.add(mesh, output.add_field<double>("exact"));
    arrays.add(mesh, output.add_field<double>(
                         "vector", {.components = 2, .tolerance = 0.01, .codec = codec}));
    arrays.add(mesh, output.add_field<double>("points", {.tolerance = 0.01}, {true, true, deep}));
    arrays.add(mesh, output.add_field<double>("faces", {}, {false, true, false}));
    const std::int64_t edge = 8 << seed % 3;
    Writer written =
        writer({.patch = {edge, edge, edge}, .files = std::array{0, 1, 3, 20}[seed / 2 % 4]});
    if (seed % 2 == 0) {
      written.write(step);
    } else {
      written.write_async(step);
      written.wait();
    }

    if (std::cmp_equal(seed % ranks, rank)) {
      const Step stored = Dataset(path).last_step();
      const AmrMesh read = stored.amr();
      EXPECT_EQ(read.info().geometry, mesh.geometry);
      for (const auto& [name, tolerance] :
           {std::pair("exact", 0.0), {"vector", 0.01}, {"points", 0.01}, {"faces", 0.0}})
        expect_boxes(mesh, read.field(name), tolerance);
      expect_uniform_reads(mesh, read.field("exact"));
      expect_values_found(mesh, read.field("exact"));
      EXPECT_EQ(stored.verify(), std::vector<std::string>());
    }
    MPI_Barrier(MPI_COMM_WORLD);
  }
}

TEST_F(Amr, ARestartOnOtherRanksGetsEachBoxOnce) {
  const TestAmr mesh = TestAmr::random(101);
  writer().write(step_of(mesh));
  const AmrMesh read = Dataset(path).last_step().amr();
  for (int r = 0; r < std::ssize(mesh.boxes); ++r) {
    std::vector<Box> all;
    for (int part = 0; part < 5; ++part)
      std::ranges::copy(read.share(r, part, 5), std::back_inserter(all));
    EXPECT_TRUE(std::ranges::is_permutation(all, mesh.boxes[r]));
  }
}

TEST_F(Amr, OneRelativeToleranceCoversAllRefinements) {
  const TestAmr mesh = two_refinements();
  writer().write(step_of(mesh, {.relative_tolerance = 1e-3}));
  const AmrField field = Dataset(path).last_step().amr().field();
  const Interval range = field.info().range[0];
  EXPECT_TRUE(range.min < 100 && range.max > 200);
  EXPECT_NEAR(field.info().tolerance[0], 1e-3 * (range.max - range.min), 1e-9);
  expect_boxes(mesh, field, field.info().tolerance[0]);
}

TEST_F(Amr, FilesAreBalancedAcrossRefinements) {
  const TestAmr mesh{{.domain = {{}, {32, 32, 32}}, .ratios = {{2, 2, 2}, {2, 2, 2}}},
                     {{{{}, {32, 32, 32}}}, {{{}, {16, 16, 16}}}, {{{}, {32, 32, 32}}}}};
  writer({.patch = {8, 8, 8}, .files = 4}).write(step_of(mesh, {.tolerance = 1e-3}));
  std::vector<double> sizes;
  for (const auto& entry : fs::recursive_directory_iterator(path)) {
    if (entry.path().filename().string().starts_with("data-"))
      sizes.push_back(static_cast<double>(entry.file_size()));
  }
  EXPECT_EQ(sizes.size(), 4);
  EXPECT_LT(std::ranges::max(sizes), 1.1 * std::ranges::min(sizes));
}

TEST_F(Amr, BoxesAndOriginsChangeFromStepToStep) {
  Writer output = writer();
  std::vector<TestAmr> meshes{two_refinements(), two_refinements(), TestAmr::random(7),
                              two_refinements()};
  meshes[1].geometry.origin[0] = 0.25;
  meshes[3].boxes[1].clear();
  for (int i = 0; i < std::ssize(meshes); ++i) {
    OutputStep step = step_of(meshes[i]);
    step.step = i;
    output.write(step);
  }
  for (int i = 0; i < std::ssize(meshes); ++i) {
    const AmrField field = Dataset(path).step(i).amr().field();
    EXPECT_EQ(field.mesh().geometry, meshes[i].geometry);
    expect_boxes(meshes[i], field, 0);
  }
}

TEST_F(Amr, AHugeEmptyIndexSpaceCostsNothing) {
  TestAmr mesh{{.domain = {{}, {16, 16, 16}}, .ratios = std::vector<Index3>(25, {2, 2, 2})}, {}};
  for (int r = 0; r < mesh.geometry.refinements(); ++r) {
    const Index3 end = mesh.geometry.domain_at(r).hi;
    mesh.boxes.push_back({{{}, {8, 8, 8}}, {{end[0] - 8, end[1] - 8, end[2] - 8}, end}});
  }
  EXPECT_LT(writer().write(step_of(mesh, {.allow_gaps = true})).stored_bytes,
            26 * 2 * 512 * sizeof(double) * 1.2);
  expect_boxes(mesh, Dataset(path).last_step().amr().field(), 0);
}

TEST_F(Amr, LevelsOfRefinement0AreSubsamplesAlsoFromAnOverview) {
  const TestAmr mesh{{.domain = {{-13, 5, 0}, {27, 38, 20}}, .ratios = {{2, 2, 2}}},
                     {{{{-13, 5, 0}, {27, 38, 20}}}, {{{0, 16, 0}, {24, 40, 16}}}}};
  for (const int files : {1, 20}) {
    writer({.patch = {8, 8, 8}, .files = files}).write(step_of(mesh));
    const AmrField field = Dataset(path).last_step().amr().field();
    for (int level = 1; level <= field.mesh().max_level; ++level) {
      const Box coarse = field.extent(0).at_level(level);
      std::vector<double> read(coarse.volume());
      const AmrRegion region{.box = field.extent(0), .out = read.data(), .level = level};
      field.read({&region, 1});
      EXPECT_EQ(read, sample<double>(coarse, [&](const Index3& at) {
                  const std::int64_t step = 1 << level;
                  return amr_value(0, {at[0] * step, at[1] * step, at[2] * step});
                }));
    }
    EXPECT_EQ(field.mesh().max_level, 3);
    MPI_Barrier(MPI_COMM_WORLD);
  }
}

TEST_F(Amr, ALongListOfBoxesIsStoredOnceWhileItStays) {
  TestAmr mesh{{.domain = {{}, {1 << 20, 4, 1}}, .dimensions = 2}, {{}}};
  for (std::int64_t x = 0, i = 0; i < 40000; ++i) {
    const auto pick = [&](int seed, double count) {
      return static_cast<std::int64_t>(count * noise({i, 0, 0}, seed));
    };
    mesh.boxes[0].push_back({{x, 0, 0}, {x + 1 + pick(1, 4), 1 + pick(2, 4), 1}});
    x = mesh.boxes[0].back().hi[0] + pick(3, 16);
  }
  Writer output = writer();
  OutputStep step = step_of(mesh, {.allow_gaps = true});
  for (step.step = 0; step.step < 2; ++step.step) output.write(step);
  EXPECT_EQ(std::distance(fs::directory_iterator(fs::path(path) / "steps/shared"), {}), 1);
  EXPECT_TRUE(std::ranges::equal(Dataset(path).step(1).amr().info().boxes[0], mesh.boxes[0]));
}

TEST_F(Amr, AddingToTheStepKeepsTheMesh) {
  const TestAmr mesh = two_refinements();
  Writer output = writer();
  output.write(step_of(mesh, {.tolerance = 0.01}, "E"));
  const auto before = Dataset(path).last_step().amr().field().read<double>(1, mesh.boxes[1][0]);
  MPI_Barrier(MPI_COMM_WORLD);
  output.add_to_last_step(step_of(mesh, {}, "B"));
  const Step step = Dataset(path).last_step();
  EXPECT_EQ(step.info().amr.size(), 1);
  EXPECT_TRUE(within(step.amr().field("E").read<double>(1, mesh.boxes[1][0]), before, 0));
  expect_boxes(mesh, step.amr().field("B"), 0);
  EXPECT_EQ(step.verify(), std::vector<std::string>());
}

TEST_F(Amr, EveryRankHearsOfABadBox) {
  const auto is_refused = [&](const TestAmr& mesh, std::string_view text) {
    return fails_with(ErrorKind::invalid_argument, text, [&] { writer().write(step_of(mesh)); });
  };
  const auto with = [](int refinement, const Box& box) {
    TestAmr mesh = two_refinements();
    mesh.boxes.resize(std::max(2, refinement + 1));
    mesh.boxes[refinement].push_back(box);
    return mesh;
  };
  EXPECT_TRUE(is_refused(with(1, {{22, 18, 18}, {26, 22, 22}}), "22:26,18:22,18:22"));
  EXPECT_TRUE(is_refused(with(1, {{22, 18, 18}, {26, 22, 22}}), "both hold the cells 22:24"));
  EXPECT_TRUE(is_refused(with(1, {{30, 0, 0}, {34, 2, 2}}), "30:34,0:2,0:2"));
  EXPECT_TRUE(is_refused(with(2, {{}, {2, 2, 2}}), "no refinement 2"));
  TestAmr unnested = with(2, {{}, {4, 4, 4}});
  unnested.geometry.ratios.push_back({2, 2, 2});
  EXPECT_TRUE(is_refused(unnested, "0:4,0:4,0:4"));

  TestAmr holed = two_refinements();
  holed.geometry.domain.hi[0] = 20;
  EXPECT_TRUE(is_refused(holed, "no box of refinement 0 holds the cells 16:20,0:16,0:16"));

  OutputStep step = step_of(two_refinements());
  TestAmr fewer = two_refinements();
  fewer.boxes[1].pop_back();
  arrays.add(fewer, step.amr[0].add_field<double>("lacking"));
  EXPECT_TRUE(
      fails_with(ErrorKind::invalid_argument, "12:24,4:20,4:20", [&] { writer().write(step); }));
  step.amr[0].fields[1].options.allow_gaps = true;
  writer().write(step);
  const AmrField lacking = Dataset(path).last_step().amr().field("lacking");
  EXPECT_TRUE(std::isnan(lacking.read<double>(1, {{12, 4, 4}, {13, 5, 5}})[0]));
  EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "outside the domain", [&] {
    std::ignore = lacking.read<double>(1, {{}, {33, 1, 1}});
  }));
}

}  // namespace
}  // namespace wavepatch::testing
