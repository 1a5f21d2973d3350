// What the option `keep` costs, and how it goes with the other ways of writing.
#include "tests/faults/scenarios.hpp"
#include "tests/support/static_mesh.hpp"

namespace wavepatch::testing {
namespace {

class Keeping : public InScratch {
 protected:
  [[nodiscard]] static WriteOptions keeping(std::int64_t keep, Repeat repeat = Repeat::refuse) {
    WriteOptions options = terrain_options(Mode::append, repeat);
    options.keep = keep;
    return options;
  }

  struct Cost {
    int operations = 0;
    std::int64_t files = 0;
    std::int64_t bytes = 0;
  };

  /// Of a step whose shared part changes at every second step.
  Cost write_step(WritePipeline& writer, std::int64_t number) const {
    Cost cost;
    {
      const Injection injection(path, [&](const Operation& /*operation*/) {
        ++cost.operations;
        return kProceed;
      });
      writer.write(TerrainStep(number, number / 2).step);
    }
    for (const auto& entry : fs::recursive_directory_iterator(path)) {
      ++cost.files;
      if (entry.is_regular_file()) cost.bytes += static_cast<std::int64_t>(entry.file_size());
    }
    return cost;
  }

  void write_series(const WriteOptions& options, const std::vector<std::int64_t>& numbers) const {
    Writer writer(path, options);
    writer.begin_series();
    for (const std::int64_t number : numbers) Payload(number, kNewVersion).write(writer);
    writer.commit_series();
  }
};

TEST_F(Keeping, ALateStepCostsWhatAnEarlyOneDoes) {
  for (const bool in_series : {false, true}) {
    SCOPED_TRACE(in_series ? "in a series" : "one by one");
    fs::remove_all(path);
    WritePipeline writer(nullptr, path, keeping(3), declare_terrain);
    if (in_series) writer.begin_series();
    std::map<std::int64_t, Cost> costs;
    for (std::int64_t number = 200; number < 300; ++number) {
      costs[number] = write_step(writer, number);
    }
    EXPECT_EQ(costs[298].operations, costs[208].operations);
    EXPECT_EQ(costs[298].files, costs[208].files);
    EXPECT_LT(costs[298].bytes, costs[208].bytes + 500);
    if (in_series) writer.commit_series();
    EXPECT_EQ(read_shapes(path), (Shapes{{297, 148}, {298, 149}, {299, 149}}));
  }
}

TEST_F(Keeping, APartThatWasDeletedIsStoredAgainWhenItComesBack) {
  write_shapes(path, {{0, 1}, {1, 2}, {2, 1}, {3, 1}}, keeping(1));
  EXPECT_EQ(read_shapes(path), (Shapes{{3, 1}}));
  EXPECT_EQ(shared_folders(path).size(), 1);
}

TEST_F(Keeping, AnAbandonedSeriesCostsNoOldStepAndLeavesNothing) {
  write_shapes(path, {{0, 1}, {1, 2}});
  WritePipeline writer(nullptr, path, keeping(1), declare_terrain);
  writer.begin_series();
  for (const auto& [number, shape] : Shapes{{2, 2}, {3, 3}, {4, 3}, {5, 3}}) {
    writer.write(TerrainStep(number, shape).step);
  }
  writer.abandon_series();
  EXPECT_EQ(read_shapes(path), (Shapes{{0, 1}, {1, 2}}));
  EXPECT_EQ(shared_folders(path).size(), 2);
  EXPECT_EQ(names_in(path + "/steps").size(), 3);
}

TEST_F(Keeping, AddingToTheLastStepTakesNoOtherStepsPlace) {
  Writer writer(path, keeping(2));
  const std::vector<float> samples(8, 1);
  for (const std::int64_t number : {0, 1, 2}) {
    writer.write(whole_step(number, {2, 2, 2}, samples));
    OutputStep more = whole_step(number, {2, 2, 2}, samples);
    more.grids[0].fields[0].name = "g";
    writer.add_to_last_step(more);
  }
  const Dataset dataset(path);
  ASSERT_EQ(dataset.step_count(), 2);
  for (const int number : {1, 2}) EXPECT_EQ(dataset.step(number).info().grids[0].fields.size(), 2);
  EXPECT_EQ(names_in(path + "/steps").size(), 2);
}

TEST_F(Keeping, ASeriesMayLieAmongTheOldStepsIfItsLastStepStays) {
  kAppending.prepare(path);
  EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "step 30 would be deleted at once", [&] {
    write_series(keeping(2), {10, 20, 30});
  }));
  EXPECT_EQ(read_versions(path), kAppending.before);
  expect_no_leftovers(path);
  write_series(keeping(2, Repeat::replace), {0, 50, 60});
  EXPECT_EQ(read_versions(path), (Versions{{60, kNewVersion}, {100, 3}}));
  expect_no_leftovers(path);
}

}  // namespace
}  // namespace wavepatch::testing
