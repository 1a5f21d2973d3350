// Asynchronous steps. With --thread-multiple, and on one rank, the thread also encodes.
#include <thread>

#include "tests/mpi/disk.hpp"
#include "tests/mpi/on_ranks.hpp"
#include "wavepatch/support/exit_status.hpp"

namespace wavepatch::testing {
namespace {

using namespace std::chrono_literals;

class Async : public OnRanks {
 protected:
  ~Async() override { set_disk(Disk::working); }

  [[nodiscard]] Writer syncing_writer(WriteOptions options = {}) const {
    options.patch = {8, 8, 8};
    if (options.files == 0) options.files = ranks;
    return {MPI_COMM_WORLD, path, options};
  }

  static std::vector<float> values(const Box& box, std::int64_t number) {
    return sample<float>(box, [&](const Index3& at) { return turbulent(at) + noise(at, number); });
  }

  /// The arrays are spoilt and freed as soon as the call returns.
  void start(Writer& output, std::int64_t number) const {
    const Box mine = brick(kAll);
    std::vector<float> samples = values(mine, number);
    OutputStep step{number};
    OutputGrid& grid = step.add_grid({.points = kAll.hi});
    grid.add_field<float>("f").add_box(mine, samples.data());
    grid.add_field<float>("computed", {.relative_tolerance = 1e-3})
        .add_box(mine, [&, caller = std::this_thread::get_id()](const Box& box, void* out) {
          EXPECT_EQ(std::this_thread::get_id(), caller);
          EXPECT_LE(box.volume(), 8 * 8 * 8);
          std::ranges::copy(values(box, number), static_cast<float*>(out));
        });
    output.write_async(step);
    std::ranges::fill(samples, NAN);
  }

  void expect_steps(const std::vector<std::int64_t>& numbers) const {
    const Dataset dataset(path);
    EXPECT_EQ(dataset.step_count(), std::ssize(numbers));
    for (const std::int64_t number : numbers) {
      const Step step = dataset.step(number);
      EXPECT_EQ(step.field("f").read<float>(kAll), values(kAll, number));
      EXPECT_TRUE(within(step.field("computed").read<float>(kAll), values(kAll, number), 0.11));
      EXPECT_EQ(step.verify(), std::vector<std::string>());
    }
    MPI_Barrier(MPI_COMM_WORLD);
  }

  void set_last_disk(Disk disk) const {
    if (rank == ranks - 1) set_disk(disk);
  }

  static constexpr Box kAll{{}, {30, 22, 19}};
};

TEST_F(Async, AStepAppearsWithoutAnotherCallAndOnlyWhenWhole) {
  Writer output = syncing_writer();
  Dataset reader(path);
  set_last_disk(Disk::stalled);
  start(output, 5);
  EXPECT_EQ(output.last_step(), 5);
  std::this_thread::sleep_for(100ms);
  EXPECT_FALSE(reader.refresh());
  MPI_Barrier(MPI_COMM_WORLD);

  set_last_disk(Disk::working);
  for (int tries = 0; tries < 12000 && !reader.refresh(); ++tries) std::this_thread::sleep_for(5ms);
  expect_steps({5});
  EXPECT_EQ(output.wait().value_or(StepStatistics()).info.step, 5);
  EXPECT_FALSE(output.wait().has_value());
}

TEST_F(Async, ASlowDiskMakesTheNextStepWait) {
  Writer output = syncing_writer({.files = 20});
  set_last_disk(Disk::stalled);
  start(output, 0);
  const std::jthread later([&] {
    std::this_thread::sleep_for(200ms);
    set_last_disk(Disk::working);
  });
  start(output, 1);
  EXPECT_GE(Dataset(path).step_count(), 1);
  start(output, 2);
  output.wait();
  expect_steps({0, 1, 2});
}

TEST_F(Async, AFailureSurfacesOnEveryRankAtTheNextCall) {
  Writer output = syncing_writer();
  start(output, 0);
  output.wait();
  for (const auto& next_call : std::vector<std::function<void()>>{
           [&] { output.wait(); }, [&] { start(output, 2); }, [&] { output.write({2}); }}) {
    set_last_disk(Disk::failing);
    start(output, 1);
    EXPECT_TRUE(fails_with(ErrorKind::io, "step 1 was not written", next_call));
    EXPECT_EQ(output.last_step(), 0);
    EXPECT_EQ(std::distance(fs::directory_iterator(path + "/steps"), {}), 1);
    expect_steps({0});
  }
  set_last_disk(Disk::working);
  start(output, 1);
  output.wait();
  expect_steps({0, 1});
}

TEST_F(Async, TheDestructorFinishesAStepOrGivesUpAFailedOne) {
  for (const Disk disk : {Disk::working, Disk::failing}) {
    {
      Writer output = syncing_writer({.mode = Mode::append});
      set_last_disk(disk);
      start(output, disk == Disk::working ? 0 : 1);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    expect_steps({0});
    EXPECT_EQ(exit_will_fail().exchange(false), disk == Disk::failing && rank == ranks - 1);
  }
  set_last_disk(Disk::working);
  std::ignore = syncing_writer({.mode = Mode::append});
  EXPECT_EQ(std::distance(fs::directory_iterator(path + "/steps"), {}), 1);
}

TEST_F(Async, OneRankMayCloseWhileOthersMakeACommunicator) {
  std::optional<Writer> output;
  for (int number = 0; number < 5; ++number) {
    start(output.emplace(syncing_writer({.mode = Mode::append})), number);
    if (rank == ranks - 1) output.reset();
    Ranks::with(mpi_communicator(MPI_COMM_WORLD), [](const Ranks& /*all*/) {});
    output.reset();
  }
  MPI_Barrier(MPI_COMM_WORLD);
  expect_steps({0, 1, 2, 3, 4});
}

TEST_F(Async, TheFilesAreThoseOfASynchronousStepEvenIfTheyCannotBeHeldBack) {
  const std::vector<float> samples = values(brick(kAll), 0);
  OutputStep step;
  step.add_grid({.points = kAll.hi}).add_field<float>("f").add_box(brick(kAll), samples.data());
  const auto data_file = [&] {
    return read_file(fs::directory_iterator(path + "/steps")->path() / "data-0.bin", 1 << 20);
  };
  Writer output = writer({.repeat = Repeat::replace, .files = 1, .buffer_bytes = 4096});
  const StepStatistics direct = output.write(step);
  const Bytes expected = data_file();
  output.write_async(step);
  EXPECT_EQ(output.wait().value_or(StepStatistics()).stored_bytes, direct.stored_bytes);
  EXPECT_TRUE(data_file() == expected);
}

TEST_F(Async, BadInputIsRefusedAtOnce) {
  Writer output = syncing_writer();
  start(output, 0);
  EXPECT_TRUE(fails_with(ErrorKind::exists, "already has step 0", [&] { start(output, 0); }));
  EXPECT_FALSE(output.wait().has_value());
  expect_steps({0});
}

}  // namespace
}  // namespace wavepatch::testing
