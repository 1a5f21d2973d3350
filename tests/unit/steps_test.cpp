// Creating, appending, overwriting and repeating steps, and what a step records.
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "tests/support/samples.hpp"

namespace wavepatch::testing {
namespace {

using Contents = std::vector<std::pair<std::int64_t, int>>;

class Steps : public InScratch {
 protected:
  static void add(Writer& writer, std::int64_t step, int value) {
    writer.write(whole_step(step, {2, 2, 1}, std::vector(4, value)));
  }
  void add(const Contents& steps, WriteOptions options) const {
    options.sync = false;
    Writer writer(path, options);
    for (const auto& [step, value] : steps) add(writer, step, value);
  }
  static Contents contents(const std::string& dataset_path) {
    const Dataset dataset(dataset_path);
    Contents found;
    for (const StepEntry& entry : dataset.steps()) {
      found.emplace_back(entry.step,
                         dataset.step(entry.step).field().read<int>({{}, {1, 1, 1}})[0]);
    }
    return found;
  }
  /// The manifest, the lock, one log, the mark that it is closed, and the committed steps.
  void expect_no_leftovers() const {
    const auto count = [](const fs::path& directory) {
      return std::distance(fs::directory_iterator(directory), {});
    };
    EXPECT_EQ(count(path), fs::exists(path + "/set-aside") ? 6 : 5);
    EXPECT_EQ(count(path + "/steps"), Dataset(path).step_count());
  }

  const Contents run_{{0, 1}, {50, 2}, {100, 3}, {150, 4}};
};

TEST_F(Steps, CreatingRefusesAnExistingDataset) {
  add(run_, {});
  EXPECT_TRUE(fails_with(ErrorKind::exists, "exists", [&] { add({{7, 7}}, {}); }));
  EXPECT_EQ(contents(path), run_);
}

TEST_F(Steps, OverwritingKeepsTheOldStepsUntilTheFirstCommit) {
  add(run_, {});
  Writer writer(path, {.mode = Mode::overwrite});
  EXPECT_FALSE(writer.last_step());
  EXPECT_THROW(add(writer, -1, 0), Error);
  EXPECT_EQ(contents(path), run_);
  add(writer, 50, 8);
  add(writer, 60, 9);
  EXPECT_EQ(contents(path), (Contents{{50, 8}, {60, 9}}));
  expect_no_leftovers();
}

TEST_F(Steps, OverwritingDeletesNothingElse) {
  add(run_, {});
  const fs::path notes = fs::directory_iterator(path + "/steps")->path() / "notes.txt";
  std::ofstream(notes) << "mine";
  add({{1, 1}}, {.mode = Mode::overwrite});
  EXPECT_TRUE(fs::exists(notes));
  EXPECT_TRUE(fails_with(ErrorKind::exists, "not a wavepatch dataset",
                         [&] { const Writer other(scratch_, {.mode = Mode::overwrite}); }));
}

TEST_F(Steps, ARepeatedStepIsTheCallersChoice) {
  add(run_, {});
  EXPECT_EQ(Writer(path, {.mode = Mode::append}).last_step(), 150);
  EXPECT_TRUE(fails_with(ErrorKind::exists, "already has step 100", [&] {
    add({{100, 5}}, {.mode = Mode::append});
  }));
  add({{75, 6}}, {.mode = Mode::append});
  add({{100, 7}}, {.mode = Mode::append, .repeat = Repeat::replace});
  EXPECT_EQ(contents(path), (Contents{{0, 1}, {50, 2}, {75, 6}, {100, 7}, {150, 4}}));
  add({{100, 8}, {125, 9}}, {.mode = Mode::append, .repeat = Repeat::rewind});
  EXPECT_EQ(contents(path), (Contents{{0, 1}, {50, 2}, {75, 6}, {100, 8}, {125, 9}}));
  EXPECT_EQ(contents(fs::directory_iterator(path + "/set-aside")->path()),
            (Contents{{100, 7}, {150, 4}}));
  expect_no_leftovers();
}

TEST_F(Steps, AWriterWithoutStepsLeavesNothing) {
  add({}, {});
  EXPECT_FALSE(fs::exists(path));
}

TEST_F(Steps, ASecondWriterIsRefused) {
  Writer first(path);
  EXPECT_TRUE(fails_with(ErrorKind::busy, "another writer", [&] {
    add({{1, 1}}, {.mode = Mode::append});
  }));
  add(first, 2, 2);
  EXPECT_EQ(contents(path), (Contents{{2, 2}}));
}

TEST_F(Steps, AReaderSeesAStepOnlyOnceItIsCommitted) {
  std::optional<Dataset> reader;
  Writer writer(path, {.progress = [&](double) { EXPECT_FALSE(reader->refresh()); }});
  reader.emplace(path);
  for (int step = 0; step < 3; ++step) {
    add(writer, step, step);
    EXPECT_EQ(reader->step_count(), step);
    EXPECT_TRUE(reader->refresh());
    EXPECT_EQ(reader->last_step().info().step, step);
  }
}

TEST_F(Steps, AStepThatAWriterTookAwayIsStaleUntilARefresh) {
  for (const WriteOptions& options : {WriteOptions{.mode = Mode::append, .repeat = Repeat::replace},
                                      WriteOptions{.mode = Mode::append, .repeat = Repeat::rewind},
                                      WriteOptions{.mode = Mode::overwrite}}) {
    add(run_, {.mode = Mode::overwrite});
    Dataset dataset(path);
    const Step opened = dataset.step(100);
    const auto value_in = [](const Step& step) {
      return step.field().read<int>({{}, {1, 1, 1}})[0];
    };
    const auto is_stale = [](const std::function<void()>& work) {
      return fails_with(ErrorKind::stale, "refresh", work);
    };
    add({{100, 9}}, options);
    EXPECT_TRUE(is_stale([&] { value_in(opened); }));
    EXPECT_TRUE(is_stale([&] { std::ignore = opened.field().patch_ranges(); }));
    EXPECT_TRUE(is_stale([&] { std::ignore = opened.verify(); }));
    EXPECT_TRUE(fails_with(ErrorKind::stale, "step 100", [&] { std::ignore = dataset.step(100); }));
    if (options.repeat == Repeat::replace) {
      EXPECT_EQ(value_in(dataset.step(150)), 4);
    } else {
      EXPECT_TRUE(is_stale([&] { std::ignore = dataset.step(150); }));
    }
    EXPECT_TRUE(dataset.refresh());
    EXPECT_EQ(value_in(dataset.step(100)), 9);
  }
}

TEST_F(Steps, AFileMissingFromACommittedStepIsDamageThoughOthersWereReplaced) {
  add({{0, 1}}, {});
  const fs::path first = fs::directory_iterator(path + "/steps")->path();
  add({{1, 2}}, {.mode = Mode::append});
  const Dataset dataset(path);
  add({{1, 3}}, {.mode = Mode::append, .repeat = Repeat::replace});
  fs::remove(first / "data-0.bin");
  EXPECT_TRUE(fails_with(ErrorKind::damaged, "data-0.bin",
                         [&] { std::ignore = dataset.step(0).field().patch_ranges(); }));
  fs::remove(first / "step.json");
  EXPECT_TRUE(fails_with(ErrorKind::damaged, "step.json", [&] { std::ignore = dataset.step(0); }));
}

TEST_F(Steps, AKilledWriterLeavesWholeStepsAndItsSuccessorTidiesUp) {
  for (int trial = 0; trial < 40; ++trial) {
    const std::int64_t before = trial > 0 ? Dataset(path).step_count() : 0;
    const pid_t child = fork();
    ASSERT_GE(child, 0);  // A signal to -1 would go to every process of the user.
    if (child == 0) {
      Writer writer(path, {.mode = Mode::append, .repeat = Repeat::replace, .sync = false});
      for (std::int64_t i = 2 * before;; ++i) add(writer, i / 2, static_cast<int>(i / 2));
    }
    while (trial > 0 && Dataset(path).step_count() == before) usleep(100);
    usleep(37 * trial);
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
    Writer writer(path, {.mode = Mode::append, .sync = false});
    const std::int64_t next = writer.last_step().value_or(-1) + 1;
    ASSERT_GE(next, before);
    add(writer, next, static_cast<int>(next));
    expect_no_leftovers();
  }
  const Contents found = contents(path);
  EXPECT_GT(found.size(), 40);
  for (int i = 0; i < std::ssize(found); ++i) EXPECT_EQ(found[i], (Contents::value_type{i, i}));
}

TEST_F(Steps, OpeningOneOfFourThousandReadsHardlyMoreThanOneOfTen) {
  const auto bytes_for = [&](std::int64_t steps) {
    Writer writer(path, {.mode = Mode::append, .sync = false});
    for (std::int64_t step = writer.last_step().value_or(-1) + 1; step < steps; ++step)
      add(writer, step, 1);
    const Dataset dataset(path);
    EXPECT_EQ(dataset.step(3).info().step, 3);
    return dataset.statistics().bytes_read;
  };
  const std::uint64_t ten = bytes_for(10);
  EXPECT_LT(bytes_for(4000), 3 * ten);
}

TEST_F(Steps, GridsFieldsAndAttributesComeBack) {
  const Attributes attributes{{"units", "m/s² \"é\"\n"},
                              {"count", std::int64_t{1} << 60},
                              {"dt", 2.0},
                              {"limit", HUGE_VAL}};
  const Geometry stretched{.points = {3, 2, 1},
                           .origin = {0, 0.1, 7},
                           .coordinates = {{{5, 1.0 / 3, -2}, {}, {}}},
                           .dimensions = 2};
  const std::vector<std::uint64_t> cells{UINT64_MAX, 7};
  const std::vector<float> points(8, 1);
  OutputStep step{.step = 7, .time = 0.1, .attributes = attributes};
  step.add_grid(stretched, "../a b")
      .add_field<std::uint64_t>(
          "/etc/ρ", {.centering = Centering::cell, .fill = UINT64_MAX, .attributes = attributes})
      .add_box({{}, {2, 1, 1}}, cells.data());
  step.add_grid({.points = {2, 2, 2}}, "other")
      .add_field<float>("/etc/ρ", {.tolerance = 0.5, .inherited_error = {0.25}})
      .add_box({{}, {2, 2, 2}}, points.data());
  Writer(path, {.attributes = attributes}).write(step);

  const Dataset dataset(path);
  const Step read = dataset.step(7);
  const Field field = read.field("/etc/ρ", "../a b");
  EXPECT_EQ(read.info().time, 0.1);
  EXPECT_EQ(field.grid().geometry, stretched);
  EXPECT_EQ(field.read<std::uint64_t>(field.extent()), cells);
  EXPECT_EQ(field.info().fill, Number{UINT64_MAX});
  EXPECT_EQ(field.info().range[0], (Interval{7, 7}));
  EXPECT_EQ(read.field({}, "other").info().tolerance[0], 0.75);
  for (const Attributes& found :
       {dataset.attributes(), read.info().attributes, field.info().attributes})
    EXPECT_EQ(found, attributes);
  EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "several grids",
                         [&] { std::ignore = read.field("/etc/ρ"); }));
}

}  // namespace
}  // namespace wavepatch::testing
