// Data that several steps share: when it is stored, and for how long.

#include <fstream>
#include <numeric>

#include "tests/support/static_mesh.hpp"
#include "wavepatch/repair.hpp"
#include "wavepatch/verify.hpp"
#include "wavepatch/view.hpp"

namespace wavepatch::testing {
namespace {

class SharedParts : public InScratch {
 protected:
  void expect_stored(const Shapes& shapes, std::size_t parts) const {
    EXPECT_EQ(read_shapes(path), shapes);
    EXPECT_EQ(shared_folders(path).size(), parts);
  }

  static void flip_last_byte(const fs::path& file) {
    Bytes bytes = read_file(file, 1 << 20);
    bytes.back() ^= std::byte{1};
    std::ofstream(file, std::ios::binary) << text_of(bytes);
  }

  /// Without those that only say that the kind is unknown.
  [[nodiscard]] std::vector<Finding> damage() const {
    std::vector<Finding> findings = Verification(path).findings;
    std::erase_if(findings,
                  [](const Finding& one) { return one.cause.ends_with("newer wavepatch"); });
    return findings;
  }
};

TEST_F(SharedParts, AreStoredOnceUntilTheyChangeAlsoAcrossWriters) {
  write_shapes(path, {{0, 1}, {1, 1}, {2, 2}, {3, 1}});
  write_shapes(path, {{4, 1}});
  expect_stored({{0, 1}, {1, 1}, {2, 2}, {3, 1}, {4, 1}}, 2);
}

TEST_F(SharedParts, OutliveTheStepThatWroteThemAndGoWithTheLastThatUsesThem) {
  const WriteOptions replacing = terrain_options(Mode::append, Repeat::replace);
  write_shapes(path, {{0, 1}, {1, 1}, {2, 2}});
  write_shapes(path, {{0, 2}}, replacing);
  expect_stored({{0, 2}, {1, 1}, {2, 2}}, 2);
  write_shapes(path, {{1, 2}}, replacing);
  expect_stored({{0, 2}, {1, 2}, {2, 2}}, 1);

  const std::vector<fs::path> before = shared_folders(path);
  write_shapes(path, {{7, 2}}, terrain_options(Mode::overwrite));
  expect_stored({{7, 2}}, 1);
  EXPECT_NE(shared_folders(path), before);
}

TEST_F(SharedParts, ThatWereDeletedAreWrittenAgain) {
  WritePipeline writer(nullptr, path, terrain_options(Mode::append, Repeat::replace),
                       declare_terrain);
  for (const int shape : {1, 2, 1}) writer.write(TerrainStep(0, shape).step);
  expect_stored({{0, 1}}, 1);
}

TEST_F(SharedParts, StayIfAStepThatMayUseThemCannotBeRead) {
  write_shapes(path, {{0, 1}, {1, 1}, {2, 2}});
  for (const auto& step : fs::directory_iterator(fs::path(path) / "steps")) {
    if (step.path().filename().string().starts_with("000001"))
      fs::remove(step.path() / kStepMetadataName);
  }
  write_shapes(path, {{0, 2}}, terrain_options(Mode::append, Repeat::replace));
  EXPECT_EQ(shared_folders(path).size(), 2);
}

TEST_F(SharedParts, GoAlongWithStepsThatAreSetAside) {
  write_shapes(path, {{0, 1}, {1, 1}, {2, 2}});
  write_shapes(path, {{1, 3}}, terrain_options(Mode::append, Repeat::rewind));
  expect_stored({{0, 1}, {1, 3}}, 2);
  const fs::path moved = scratch_ / "moved.wvp";
  fs::rename(fs::directory_iterator(fs::path(path) / "set-aside")->path(), moved);
  fs::remove_all(path);
  EXPECT_EQ(read_shapes(moved), (Shapes{{1, 1}, {2, 2}}));
}

TEST_F(SharedParts, AreSharedWithinASeriesAndGoIfItIsAbandoned) {
  write_shapes(path, {{0, 1}});
  WritePipeline writer(nullptr, path, terrain_options(), declare_terrain);
  for (const bool commits : {false, true}) {
    writer.begin_series();
    for (const int step : {1, 2, 3}) writer.write(TerrainStep(step, step == 1 ? 1 : 2).step);
    if (commits) break;
    writer.abandon_series();
    expect_stored({{0, 1}}, 1);
  }
  writer.commit_series();
  expect_stored({{0, 1}, {1, 1}, {2, 2}, {3, 2}}, 2);
}

TEST_F(SharedParts, AreDecodedOnceForAllStepsWithACache) {
  write_shapes(path, {{0, 1}, {1, 1}, {2, 2}});
  const auto context = std::make_shared<ReadContext>(path, ReadOptions{});
  context->cache.set_limit(1 << 20);
  const Catalogue catalogue = read_catalogue(context->storage.source());
  std::vector<std::uint64_t> decoded;
  for (const auto& [step, shape] : Shapes{{0, 1}, {1, 1}, {2, 2}}) {
    EXPECT_EQ(StoredTerrain(context, catalogue.log.at(step)).heights(),
              TerrainStep(0, shape).heights);
    decoded.push_back(context->chunks_decoded.exchange(0));
  }
  EXPECT_GT(decoded[0], 0);
  EXPECT_EQ(decoded, (std::vector<std::uint64_t>{decoded[0], 0, decoded[0]}));
}

TEST_F(SharedParts, DamageIsReportedForEachStepThatUsesThem) {
  write_shapes(path, {{0, 1}, {1, 1}, {2, 2}});
  EXPECT_TRUE(damage().empty());
  const fs::path folder = shared_folders(path)[0];
  for (const char* name : {"data-0.bin", "table-0-0.bin", "part.json"}) {
    flip_last_byte(folder / name);
    std::set<std::int64_t> steps;
    for (const Finding& finding : damage()) {
      steps.insert(finding.step.value_or(-1));
      EXPECT_NE(finding.message().find((folder / name).string()), std::string::npos)
          << finding.message();
    }
    EXPECT_EQ(steps, (std::set<std::int64_t>{0, 1})) << name;
    flip_last_byte(folder / name);
  }
}

TEST_F(SharedParts, ThatAreNotWholeAreNotUsedForNewSteps) {
  write_shapes(path, {{0, 1}});
  fs::resize_file(shared_folders(path)[0] / "table-0-0.bin", 10);
  write_shapes(path, {{1, 1}});
  const Repair repair(path);
  ASSERT_EQ(repair.set_aside.size(), 1);
  EXPECT_TRUE(repair.set_aside[0].reason.ends_with("-0/table-0-0.bin is damaged"))
      << repair.set_aside[0].reason;
  EXPECT_EQ(read_shapes(path), (Shapes{{1, 1}}));
}

TEST_F(SharedParts, SurviveARepair) {
  write_shapes(path, {{0, 1}, {1, 1}, {2, 2}});
  fs::remove(fs::path(path) / kManifestName);
  EXPECT_EQ(Repair(path).steps.size(), 3);
  expect_stored({{0, 1}, {1, 1}, {2, 2}}, 2);
}

TEST_F(SharedParts, ThatOnlyADamagedStepUsedLeaveWithItInARepair) {
  write_shapes(path, {{0, 1}, {1, 2}});
  for (const auto& step : fs::directory_iterator(fs::path(path) / "steps")) {
    if (step.path().filename().string().starts_with("000001"))
      fs::remove(step.path() / kStepMetadataName);
  }
  const Repair repair(path);
  expect_stored({{0, 1}}, 1);
  EXPECT_EQ(shared_folders(repair.kept_in).size(), 1);
}

TEST_F(SharedParts, OfALinkedCopysOriginalAreNotUsedForItsNewSteps) {
  write_shapes(path, {{0, 1}});
  const fs::path copy = scratch_ / "copy.wvp";
  for (const auto& entry : fs::recursive_directory_iterator(path)) {
    const fs::path to = copy / entry.path().lexically_relative(path);
    fs::create_directories(entry.is_directory() ? to : to.parent_path());
    if (!entry.is_directory()) fs::create_symlink(entry.path(), to);
  }
  write_shapes(copy, {{1, 1}});
  write_shapes(path, {{0, 2}}, terrain_options(Mode::overwrite));
  const auto context = std::make_shared<ReadContext>(copy, ReadOptions{});
  const Catalogue catalogue = read_catalogue(context->storage.source());
  EXPECT_EQ(StoredTerrain(context, catalogue.log.at(1)).checked_shape(), 1);
}

TEST_F(SharedParts, AreStaleOnceReplacedAndDamagedOnceLost) {
  write_shapes(path, {{0, 1}, {1, 2}});
  const auto context = std::make_shared<ReadContext>(path, ReadOptions{});
  const Catalogue catalogue = read_catalogue(context->storage.source());
  const StoredTerrain replaced(context, catalogue.log.at(0));
  const StoredTerrain kept(context, catalogue.log.at(1));
  write_shapes(path, {{0, 2}}, terrain_options(Mode::append, Repeat::replace));
  fs::remove(shared_folders(path).at(0) / "data-0.bin");
  EXPECT_TRUE(fails_with(ErrorKind::stale, "refresh", [&] { std::ignore = replaced.heights(); }));
  EXPECT_TRUE(fails_with(ErrorKind::damaged, "data-0.bin", [&] { std::ignore = kept.heights(); }));
}

TEST_F(SharedParts, ACopyEndsBeforeAStepWhosePartHasNotArrived) {
  WritePipeline writer(nullptr, path, terrain_options(), declare_terrain);
  for (const int step : {0, 1}) writer.write(TerrainStep(step, step).step);
  const fs::path copy = scratch_ / "copy.wvp";
  fs::copy(path, copy, fs::copy_options::recursive);
  for (const char* name : {"data-0.bin", "part.json"}) {
    fs::remove(shared_folders(copy)[1] / name);
    EXPECT_EQ(read_shapes(copy), (Shapes{{0, 0}}));
  }
}

TEST_F(SharedParts, HoldLongAxesOfARectilinearGrid) {
  Geometry geometry{.points = {5000, 1, 1}};
  for (std::int64_t i = 0; i < 5000; ++i)
    geometry.coordinates[0].push_back(static_cast<double>(i) + noise({i, 0, 0}));
  const std::vector<float> ones(5000, 1);
  const auto step_with = [&](std::int64_t number, const char* field) {
    OutputStep step{number};
    step.add_grid(geometry).add_field<float>(field).add_box({{}, geometry.points}, ones.data());
    return step;
  };
  Writer writer(path, {.sync = false});
  const StepStatistics first = writer.write(step_with(0, "a"));
  writer.add_to_last_step(step_with(0, "b"));
  const StepStatistics second = writer.write(step_with(1, "a"));
  EXPECT_LT(second.stored_bytes, first.stored_bytes / 10);
  EXPECT_EQ(second.info.grids.at(0).geometry, geometry);
  EXPECT_EQ(shared_folders(path).size(), 1);
  EXPECT_EQ(Dataset(path).step(0).info().grids.size(), 1);
  EXPECT_EQ(Dataset(path).step(0).field("b").grid().geometry, geometry);

  geometry.coordinates[0].back() += 1e-9;
  writer.write(step_with(2, "a"));
  EXPECT_EQ(Dataset(path).step(2).field().grid().geometry, geometry);
  EXPECT_NE(Dataset(path).step(1).field().grid().geometry, geometry);
}

TEST_F(SharedParts, AMeshOfAnUnknownKindIsRefusedByName) {
  write_shapes(path, {{0, 1}});
  const Step step = Dataset(path).last_step();
  ASSERT_EQ(step.info().meshes.size(), 1);
  EXPECT_FALSE(step.info().meshes[0].is_readable);
  EXPECT_TRUE(step.info().grids.empty());
  const char* text = "'hills' is of the kind 'terrain', which needs a newer";
  EXPECT_TRUE(fails_with(ErrorKind::unsupported, text, [&] { std::ignore = step.field("wind"); }));
  EXPECT_TRUE(
      fails_with(ErrorKind::unsupported, text, [&] { std::ignore = step.field("", "hills"); }));
  EXPECT_TRUE(
      fails_with(ErrorKind::unsupported, text, [&] { ViewSession(step, {.kind = "terrain"}); }));
}

}  // namespace
}  // namespace wavepatch::testing
