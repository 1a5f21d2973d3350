// Errors on one rank, plans, statistics and memory.
#include <malloc.h>
#include <sys/resource.h>

#include <csignal>
#include <fstream>

#include "tests/mpi/on_ranks.hpp"

namespace wavepatch::testing {
namespace {

class Writing : public OnRanks {
 protected:
  [[nodiscard]] OutputStep good_step(std::int64_t number) const {
    OutputStep step{number};
    step.add_grid({.points = kAll.hi}).add_field<float>("f").add_box(brick(kAll), samples_.data());
    return step;
  }

  /// After `spoil` on one rank, every rank fails alike, and the writer goes on.
  void expect_refused(std::string_view text,
                      const std::function<void(OutputStep&, OutputField&)>& spoil,
                      ErrorKind kind = ErrorKind::invalid_argument) {
    Writer output = writer({.patch = {8, 8, 8}, .files = ranks});
    output.write(good_step(0));
    OutputStep step = good_step(1);
    if (rank == std::min(2, ranks - 1)) spoil(step, step.grids[0].fields[0]);
    EXPECT_TRUE(fails_with(kind, text, [&] { output.write(step); })) << text;
    EXPECT_EQ(Dataset(path).step_count(), 1);
    EXPECT_EQ(std::distance(fs::directory_iterator(path + "/steps"), {}), 1);
    limit_file_size(RLIM_INFINITY);
    output.write(good_step(1));
    EXPECT_EQ(read_all<float>(), sample<float>(kAll, turbulent));
  }

  static void limit_file_size(rlim_t bytes) {
    std::signal(SIGXFSZ, SIG_IGN);
    rlimit limit{};
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = std::min(bytes, limit.rlim_max);
    setrlimit(RLIMIT_FSIZE, &limit);
  }

  static constexpr Box kAll{{}, {30, 22, 19}};
  std::vector<float> samples_ = sample<float>(brick(kAll), turbulent);
};

TEST_F(Writing, BadInputOnOneRankIsTheSameErrorOnAll) {
  expect_refused("is not inside the grid's 30 x 22 x 19 points",
                 [](auto&, auto& field) { field.boxes[0].box.hi[0] = 31; });
  expect_refused("tolerance must be", [](auto&, auto& field) { field.options.tolerance = NAN; });
  expect_refused("not -1", [](auto&, auto& field) { field.options.relative_tolerance = -1; });
  expect_refused("strides count bytes", [](auto&, auto& field) {
    field.boxes[0].memory.strides = {1, 30, 660};
  });
  expect_refused("is null", [](auto&, auto& field) { field.boxes[0].pointers = {nullptr}; });
  expect_refused("an array is float64",
                 [](auto&, auto& field) { field.boxes[0].type = Type::float64; });
  expect_refused("both hold", [](auto&, auto& field) { field.boxes.push_back(field.boxes[0]); });
  expect_refused("no rank has", [](auto&, auto& field) { field.boxes.clear(); });
  expect_refused("not UTF-8", [](auto&, auto& field) { field.name = "\xff"; });
  expect_refused("the fill value", [](auto&, auto& field) { field.options.fill = 1e300; });
  expect_refused("2 y coordinates", [](auto& step, auto&) {
    step.grids[0].geometry.coordinates[1] = {0, 1};
  });
  expect_refused("limit", [](auto& step, auto&) {
    step.grids[0].geometry.points = {1 << 30, 1 << 30, 1 << 30};
  });
}

TEST_F(Writing, RanksThatDisagreeAreToldOnWhat) {
  if (ranks == 1) GTEST_SKIP() << "one rank cannot disagree";
  expect_refused("'tolerance' of field 'f'",
                 [](auto&, auto& field) { field.options.tolerance = 0.5; });
  expect_refused("'time'", [](auto& step, auto&) { step.time = 9; });
  expect_refused("'origin' of the grid",
                 [](auto& step, auto&) { step.grids[0].geometry.origin[0] = 1; });
  EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "'files'",
                         [&] { std::ignore = writer({.files = rank}); }));
}

TEST_F(Writing, AFailingSourceOrDiskLeavesEarlierStepsIntact) {
  const SampleSource failing = [](const Box&, void*) { throw std::bad_alloc(); };
  expect_refused(
      "out of memory", [&](auto&, auto& field) { field.boxes[0].source = failing; },
      ErrorKind::out_of_memory);
  expect_refused(
      ".bin': File too large", [](auto&, auto&) { limit_file_size(1000); }, ErrorKind::io);
}

TEST_F(Writing, ThePlanLastsAsLongAsTheDecomposition) {
  Writer output = writer({.patch = {8, 8, 8}});
  const StepStatistics first = output.write(good_step(0));
  EXPECT_FALSE(first.plan_reused);
  EXPECT_EQ(first.moved_bytes > 0, ranks > 1);
  EXPECT_TRUE(output.write(good_step(1)).plan_reused);

  OutputStep step = good_step(2);
  if (rank == 0) {
    std::vector<OutputBox>& boxes = step.grids[0].fields[0].boxes;
    boxes[0].memory.array = boxes[0].box;
    boxes.push_back(boxes[0]);
    boxes[0].box.hi[1] = boxes[1].box.lo[1] = 3;
  }
  EXPECT_FALSE(output.write(step).plan_reused);
  EXPECT_EQ(read_all<float>(), sample<float>(kAll, turbulent));
}

TEST_F(Writing, StatisticsDescribeTheFiles) {
  const StepStatistics statistics = writer({.patch = {8, 8, 8}, .files = 3}).write(good_step(0));
  std::uint64_t bytes = 0;
  std::uint64_t largest = 0;
  for (const fs::directory_entry& file :
       fs::directory_iterator(fs::directory_iterator(path + "/steps")->path())) {
    bytes += file.file_size();
    largest = std::max(largest, file.file_size());
  }
  EXPECT_EQ(statistics.stored_bytes, bytes);
  EXPECT_EQ(statistics.largest_file_bytes, largest);
  EXPECT_EQ(statistics.raw_bytes, kAll.volume() * 4);
  EXPECT_EQ(statistics.info.files, 3);
  EXPECT_GT(statistics.seconds.encode, 0);
  EXPECT_GE(statistics.seconds.total, statistics.seconds.encode);
}

TEST_F(Writing, EachRankMayBringAGridOfItsOwn) {
  OutputStep step;
  const Box box{{}, {9 + rank, 9, 9}};
  const auto samples = sample<double>(box, smooth);
  OutputGrid& grid = step.add_grid({.points = box.hi}, concat("block ", rank));
  grid.add_field<double>("exact", {.codec = Codec::none}).add_box(box, samples.data());
  grid.add_field<double>("lossy", {.tolerance = 0.1, .codec = Codec::zfp})
      .add_box(box, samples.data());
  writer({.patch = {8, 8, 8}, .files = 3}).write(step);
  const Step read = Dataset(path).last_step();
  EXPECT_EQ(std::ssize(read.info().grids), ranks);
  EXPECT_EQ(read.field("exact", grid.name).read<double>(box), samples);
  EXPECT_TRUE(within(read.field("lossy", grid.name).read<double>(box), samples, 0.1));
}

TEST_F(Writing, TheCallersMessagesAreLeftAlone) {
  int received = -1;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
  writer({.patch = {8, 8, 8}}).write(good_step(0));
  MPI_Send(&rank, 1, MPI_INT, rank, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  EXPECT_EQ(received, rank);
}

std::int64_t kilobytes(std::string_view key) {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != key) continue;
  std::int64_t value = -1;
  status >> value;
  return value;
}

TEST_F(Writing, OneAggregatorWritesAFileFarLargerThanItsMemory) {
  // Every patch is shared, and nothing compresses.
  const Box all{{}, {std::int64_t{8} * ranks, 512, 1024}};
  const Box mine{{8 * rank, 0, 0}, {8 * rank + 8, 512, 1024}};
  const auto samples = sample<float>(mine, [](const Index3& at) { return at[0] + at[1] + at[2]; });
  OutputStep step;
  step.add_grid({.points = all.hi})
      .add_field<float>("f", {.codec = Codec::none})
      .add_box(mine, samples.data());
  Writer output = writer({.patch = {64, 32, 32}, .files = 1, .buffer_bytes = 1 << 20});
  malloc_trim(0);
  if (!(std::ofstream("/proc/self/clear_refs") << "5" << std::flush))
    GTEST_SKIP() << "the peak cannot be reset";
  const std::int64_t before = kilobytes("VmHWM:");
  EXPECT_GT(output.write(step).largest_file_bytes, ranks * (16U << 20));
  // Its own 16 MiB, the buffer, the codec's scratch memory, and MPI's.
  EXPECT_LT(kilobytes("VmHWM:") - before, (16 + 1 + 7) << 10);
  EXPECT_EQ(open().read<float>(mine), samples);
}

}  // namespace
}  // namespace wavepatch::testing
