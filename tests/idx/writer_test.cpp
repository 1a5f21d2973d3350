// The IDX writer on real ranks. test_openvisus.py shows that the format is the one others read.
#include <sys/resource.h>

#include <csignal>

#include "idx/reader.hpp"
#include "tests/mpi/on_ranks.hpp"
#include "wavepatch/idx_writer.hpp"

namespace wavepatch::testing {
namespace {

/// A full disk, for one rank.
void limit_file_size(rlim_t bytes) {
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit after{std::min(bytes, before.rlim_max), before.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &after);
}

class Idx : public OnRanks {
 protected:
  Idx() { path = fs::path(path).replace_filename("run #1 (50%).idx").string(); }

  [[nodiscard]] IdxWriter idx_writer(IdxOptions options = {}) const {
    options.mode = Mode::overwrite;
    options.sync = false;
    return {MPI_COMM_WORLD, path, options};
  }

  template <class T>
  [[nodiscard]] std::vector<T> read_back(std::int64_t step = 0, int field = 0) const {
    idx::Reader reader(path);
    const Box box = reader.header().box;
    std::vector<T> samples(box.volume() * reader.header().grid.fields[field].components);
    reader.read(step, field, box, reinterpret_cast<std::byte*>(samples.data()));
    return samples;
  }

  [[nodiscard]] OutputStep good_step(std::int64_t number) const {
    OutputStep step{number};
    step.add_grid({.points = kAll.hi}).add_field<float>("f").add_box(brick(kAll), samples_.data());
    return step;
  }

  [[nodiscard]] std::map<fs::path, Bytes> files() const {
    std::map<fs::path, Bytes> found;
    for (const auto& entry : fs::recursive_directory_iterator(fs::path(path).parent_path())) {
      found[entry.path()] = entry.is_directory() ? Bytes() : read_file(entry.path(), 1 << 30);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    return found;
  }

  /// After `spoil` on one rank, every rank fails alike, nothing has changed, and the writer goes
  /// on.
  void expect_refused(std::string_view text,
                      const std::function<void(OutputStep&, OutputField&)>& spoil,
                      ErrorKind kind = ErrorKind::invalid_argument,
                      const IdxOptions& options = {}) {
    IdxWriter output = idx_writer(options);
    output.write(good_step(0));
    const auto before = files();
    OutputStep step = good_step(1);
    if (rank == std::min(2, ranks - 1)) spoil(step, step.grids[0].fields[0]);
    EXPECT_TRUE(fails_with(kind, text, [&] { output.write(step); })) << text;
    limit_file_size(RLIM_INFINITY);
    EXPECT_TRUE(files() == before) << text;
    output.write(good_step(1));
    EXPECT_EQ(read_back<float>(1), sample<float>(kAll, turbulent));
  }

  static constexpr Box kAll{{}, {22, 36, 22}};
  std::vector<float> samples_ = sample<float>(brick(kAll), turbulent);
};

TEST_F(Idx, AnySizeLayoutAndMemoryGivesTheSameValues) {
  std::mt19937_64 random(7);
  const auto pick = [&](int lowest, int highest) {
    return lowest + static_cast<int>(random() % (highest - lowest + 1));
  };
  for (int trial = 0; trial < 24; ++trial) {
    const Box all{{}, {pick(1, 70), pick(1, 20), trial % 4 == 0 ? 1 : pick(1, 12)}};
    const int components = pick(1, 3);
    const bool planar = pick(0, 1) == 1;
    const IdxOptions options{
        .samples_per_block = 1 << pick(5, 11),
        .blocks_per_file = pick(3, 40),
        .compression = trial % 3 == 1 ? IdxCompression::zip : IdxCompression::raw,
        .aggregate = trial % 3 != 2,
        .buffer_bytes = 8192 << pick(0, 4)};
    const auto value = [&](const Index3& at, int c) { return 30000 * noise(at, trial * 3 + c); };

    const Box mine = brick(all);
    const Box array = mine.grown({pick(0, 2), 1, 0});
    std::vector<std::int16_t> held(array.volume() * components, -1);
    std::vector<std::int16_t> expected;
    const auto views = component_views<std::byte>(
        std::array{reinterpret_cast<std::byte*>(held.data()) + (held.empty() ? 1 : 0)}, array,
        {.planar = planar}, 2, components);
    for_each_index(all, [&](const Index3& at) {
      for (int c = 0; c < components; ++c) {
        expected.push_back(static_cast<std::int16_t>(value(at, c)));
        const Box point{at, {at[0] + 1, at[1] + 1, at[2] + 1}};
        if (mine.contains(point)) std::memcpy(views[c].at(at), &expected.back(), 2);
      }
    });
    OutputStep step;
    OutputGrid& grid = step.add_grid({.points = all.hi});
    grid.add_field<std::int16_t>("held", {.components = components})
        .add_box(mine, held.data(), {.array = array, .planar = planar});
    grid.add_field<double>("computed").add_box(mine, [](const Box& box, void* out) {
      std::ranges::copy(sample<double>(box, turbulent), static_cast<double*>(out));
    });
    idx_writer(options).write(step);
    EXPECT_EQ(read_back<std::int16_t>(), expected) << trial;
    EXPECT_EQ(read_back<double>(0, 1), sample<double>(all, turbulent)) << trial;
  }
}

TEST_F(Idx, AggregationChangesTheWritesAndNoByte) {
  IdxOptions options{.samples_per_block = 256, .blocks_per_file = 8};
  const IdxStatistics aggregated = idx_writer(options).write(good_step(0));
  const auto with = files();
  options.aggregate = false;
  const IdxStatistics direct = idx_writer(options).write(good_step(0));
  EXPECT_TRUE(files() == with);
  EXPECT_EQ(aggregated.writes, aggregated.files);
  EXPECT_GT(direct.writes, 10 * aggregated.writes);
  // The padded grid has 32 files. Beside the files there are two folders and the .idx file.
  EXPECT_LT(aggregated.files, 32U);
  EXPECT_EQ(with.size(), aggregated.files + 3);
}

TEST_F(Idx, TheUpperBoxHasASharedFaceAndGapsHaveTheFillValue) {
  const Box all{{}, {4 * ranks + 3, 5, 3}};
  const Box mine{{4 * rank, 0, 0}, {4 * rank + 5, 5, 3}};
  const std::vector<float> own(mine.volume(), static_cast<float>(rank));
  OutputStep step;
  step.add_grid({.points = all.hi})
      .add_field<float>("f", {.fill = -7.0, .allow_gaps = true})
      .add_box(mine, own.data());
  for (const bool aggregate : {true, false}) {
    idx_writer({.samples_per_block = 16, .aggregate = aggregate}).write(step);
    EXPECT_EQ(read_back<float>(), sample<float>(all, [&](const Index3& at) {
                return at[0] > 4 * ranks ? -7 : std::min<std::int64_t>(at[0] / 4, ranks - 1);
              }));
  }
}

TEST_F(Idx, AFailureOnOneRankIsTheSameErrorOnAll) {
  expect_refused("is not inside the grid",
                 [](auto&, auto& field) { field.boxes[0].box.hi[0] = 99; });
  expect_refused("no rank has the points", [](auto&, auto& field) { field.boxes.clear(); });
  expect_refused("both hold", [](auto&, auto& field) { field.boxes.push_back(field.boxes[0]); });
  expect_refused("IDX is lossless", [](auto&, auto& field) { field.options.tolerance = 0.1; });
  expect_refused("cannot hold particles", [](auto& step, auto&) { step.add_particles("dust"); });
  expect_refused("holds one grid", [](auto& step, auto&) { step.add_grid({}, "second"); });
  expect_refused("'g' on cells", [](OutputStep& step, auto&) {
    step.grids[0].add_field<float>("g", {.centering = Centering::cell});
  });
  expect_refused("this step has 'f', 'g' and the dataset 'f'",
                 [](OutputStep& step, auto&) { step.grids[0].add_field<float>("g"); });
  for (const bool aggregate : {true, false}) {
    const IdxOptions options{
        .samples_per_block = 1024, .blocks_per_file = 4, .aggregate = aggregate};
    const auto fail_to_supply = [](auto&, OutputField& field) {
      field.boxes[0].source = [](const Box&, void*) { throw std::runtime_error("no samples"); };
    };
    expect_refused("no samples", fail_to_supply, ErrorKind::io, options);
    expect_refused(
        "File too large", [](auto&, auto&) { limit_file_size(5000); }, ErrorKind::io, options);
  }
}

TEST_F(Idx, ARestartAppendsOrReplacesButNeverUnasked) {
  IdxWriter first(MPI_COMM_WORLD, path, {.samples_per_block = 512});
  first.write(good_step(0));
  first.write(good_step(50));
  EXPECT_TRUE(fails_with(ErrorKind::exists, "exists", [&] { IdxWriter(MPI_COMM_WORLD, path); }));
  IdxWriter again(MPI_COMM_WORLD, path, {.mode = Mode::append});
  EXPECT_EQ(again.last_step(), 50);
  EXPECT_TRUE(fails_with(ErrorKind::exists, "has step 50", [&] { again.write(good_step(50)); }));
  again.write(good_step(70));
  std::ranges::fill(samples_, 1.0F);
  IdxWriter(MPI_COMM_WORLD, path, {.mode = Mode::append, .repeat = Repeat::replace})
      .write(good_step(50));
  EXPECT_EQ(read_back<float>(50), std::vector<float>(kAll.volume(), 1));
  for (const int step : {0, 70}) EXPECT_EQ(read_back<float>(step), sample<float>(kAll, turbulent));
  idx_writer().write(good_step(3));
  EXPECT_EQ(files().size(), 4U);
}

TEST_F(Idx, AnOverwriteWaitsForAllItsSteps) {
  idx_writer().write(good_step(0));
  const auto before = files();
  std::ranges::fill(samples_, 1.0F);
  idx_writer({.overwrite_after = 2}).write(good_step(0));
  MPI_Barrier(MPI_COMM_WORLD);
  EXPECT_TRUE(files() == before);

  IdxWriter output = idx_writer({.overwrite_after = 2});
  output.write(good_step(4));
  EXPECT_TRUE(fails_with(ErrorKind::exists, "has step 4", [&] { output.write(good_step(4)); }));
  EXPECT_EQ(read_back<float>(0), sample<float>(kAll, turbulent));
  for (const int step : {5, 6}) output.write(good_step(step));
  EXPECT_EQ(idx::Reader(path).header().steps.size(), 3U);
  for (const int step : {4, 5, 6}) {
    EXPECT_EQ(read_back<float>(step), std::vector<float>(kAll.volume(), 1));
  }
}

TEST_F(Idx, OptionsAreChecked) {
  const auto refused = [&](std::string_view text, const IdxOptions& options) {
    return fails_with(ErrorKind::invalid_argument, text, [&] { (void)idx_writer(options); });
  };
  EXPECT_TRUE(refused("power of two", {.samples_per_block = rank == ranks - 1 ? 100 : 128}));
  EXPECT_TRUE(refused("zip needs", {.compression = IdxCompression::zip, .aggregate = false}));
  if (ranks == 1) return;
  EXPECT_TRUE(refused("the ranks disagree", {.blocks_per_file = rank + 1}));
}

}  // namespace
}  // namespace wavepatch::testing
