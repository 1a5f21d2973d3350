// One rank fails. All get the same error, the dataset is as it was, and the writer goes on.
#include <cstring>

#include "tests/faults/allocator.hpp"
#include "tests/faults/scenarios.hpp"
#include "tests/mpi/on_ranks.hpp"
#include "wavepatch/support/exit_status.hpp"

namespace wavepatch::testing {
namespace {

/// A fault that is set up on one rank, to strike at its nth chance.
struct Fault {
  std::function<void(int number)> begin;
  /// True if it has struck.
  std::function<bool()> end;
  /// In the message. Empty if the writer has to get over it.
  std::string cause;
  ErrorKind kind = ErrorKind::io;
  bool while_opening = true;
};

class Failing : public OnRanks, public ::testing::WithParamInterface<bool> {
 protected:
  Failing() { pretend({.is_in_a_hurry = true}); }

  [[nodiscard]] static bool on_any_rank(bool mine) {
    int any = mine ? 1 : 0;
    MPI_Allreduce(MPI_IN_PLACE, &any, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    return any != 0;
  }

  /// The message of the error, which must be the same on all ranks, or nothing.
  static std::string outcome_of(ErrorKind kind, const std::function<void()>& work) {
    std::string message;
    try {
      work();
    } catch (const Error& error) {
      message = error.what();
      EXPECT_EQ(error.kind(), kind) << message;
    }
    std::string first = message;
    Ranks::with(mpi_communicator(MPI_COMM_WORLD), [&](const Ranks& all) { all.broadcast(first); });
    EXPECT_EQ(message, first);
    return first;
  }

  /// `answer` for one of the operations that `counts`, and if it is `lasting` for all later ones.
  Fault file_fault(int answer, const std::string& cause, bool lasting,
                   bool (*counts)(const Operation&)) {
    const auto begin = [=, this](int number) {
      left_ = number;
      injection_.emplace(path, [=, this](const Operation& operation) {
        if (!counts(operation)) return kProceed;
        return --left_ == -1 || (lasting && left_ < 0) ? answer : kProceed;
      });
    };
    const auto end = [this] {
      injection_.reset();
      return left_ < 0;
    };
    return {begin, end, cause};
  }

  /// False if the fault did not strike. `errors` counts those that were thrown.
  bool trial(const Scenario& scenario, const Fault& fault, int victim, int number, int& errors) {
    SCOPED_TRACE(concat(scenario.name, ", rank ", victim, ", chance ", number));
    if (rank == 0) scenario.prepare(path);
    const Payload payload(scenario.step, kNewVersion, {rank, ranks, edge_});
    WriteOptions options = scenario.options(ranks);
    options.patch = {edge_, edge_, edge_};
    std::optional<Writer> writer;
    if (!fault.while_opening) writer.emplace(MPI_COMM_WORLD, path, options);
    bool struck = false;
    const std::string message = outcome_of(fault.kind, [&] {
      if (rank == victim) fault.begin(number);
      try {
        if (!writer) writer.emplace(MPI_COMM_WORLD, path, options);
        payload.write(*writer, GetParam());
      } catch (...) {
        struck = rank == victim && fault.end();
        throw;
      }
      struck = rank == victim && fault.end();
    });
    if (!message.empty()) {
      ++errors;
      EXPECT_TRUE(!fault.cause.empty() && message.find(fault.cause) != std::string::npos)
          << message;
    }
    const bool committed = message.empty() || message.find("is committed") != std::string::npos;
    if (rank == 0) {
      EXPECT_EQ(read_versions(path), committed ? scenario.after : scenario.before) << message;
    }

    if (!writer) writer.emplace(MPI_COMM_WORLD, path, options);
    if (!committed) payload.write(*writer, GetParam());
    EXPECT_EQ(writer->last_step(), scenario.after.rbegin()->first);
    writer.reset();
    if (rank == 0) expect_recovery(path, scenario, scenario.after);
    return on_any_rank(struck);
  }

  /// Alone, every chance is tried. With more ranks, which are slow to meet on a few cores, a sample
  /// of the first's, since it does what it does alone, and all of the last's.
  void sweep(const Scenario& scenario, const Fault& fault) {
    for (int victim = 0; victim < ranks; victim += std::max(ranks - 1, 1)) {
      const int stride = ranks > 1 && victim == 0 ? 5 : 1;
      int errors = 0;
      int number = 0;
      while (trial(scenario, fault, victim, number, errors) && !on_any_rank(HasFailure())) {
        number += stride;
      }
      EXPECT_GT(fault.cause.empty() ? number : errors, 0);
    }
  }

  [[nodiscard]] std::vector<Scenario> scenarios() const {
    return ranks == 1 ? std::vector{kCreating, kReplacing, kKeeping} : std::vector{kReplacing};
  }

  std::int64_t edge_ = 4;

 private:
  std::optional<Injection> injection_;
  int left_ = 0;
};

bool any(const Operation& /*operation*/) {
  return true;
}
bool is_write(const Operation& operation) {
  return operation.call == Call::write;
}
bool needs_room(const Operation& operation) {
  return operation.call != Call::look && operation.call != Call::remove;
}

TEST_P(Failing, ADiskThatIsFullForAMoment) {
  for (const Scenario& scenario : scenarios()) {
    sweep(scenario, file_fault(ENOSPC, std::strerror(ENOSPC), false, needs_room));
  }
}

TEST_P(Failing, ADiskThatFillsUp) {
  sweep(kRewinding, file_fault(ENOSPC, std::strerror(ENOSPC), true, needs_room));
}

TEST_P(Failing, ADirectoryThatIsDenied) {
  sweep(kOverwriting, file_fault(EACCES, std::strerror(EACCES), true, any));
}

TEST_P(Failing, AWriteThatTakesNothing) {
  sweep(kAppending, file_fault(kWriteNothing, std::strerror(ENOSPC), true, is_write));
}

TEST_P(Failing, ShortWritesAreFinished) {
  sweep(kAppending, file_fault(kWriteHalf, "", true, is_write));
}

TEST_P(Failing, InterruptedCallsAreRepeated) {
  if (ranks > 1) GTEST_SKIP() << "the other ranks do not learn of it";
  sweep(kRewinding, file_fault(EINTR, "", false, any));
}

TEST_P(Failing, AnAllocation) {
  edge_ = 16;
  const auto begin = [](int number) { fail_allocation(number, 1024); };
  sweep(kReplacing,
        {begin, stop_failing_allocations, "out of memory", ErrorKind::out_of_memory, false});
}

TEST_P(Failing, AFailureIsPrintedOnceIfNobodyWaits) {
  const bool async = GetParam();
  const bool victim = rank == ranks - 1;
  for (const bool waits : {true, false}) {
    if (rank == 0) kAppending.prepare(path);
    const Payload payload(kAppending.step, kNewVersion, {rank, ranks});
    std::optional<Writer> writer(std::in_place, MPI_COMM_WORLD, path, appending(ranks));
    // A sync comes last, so that it falls to the thread.
    std::optional<Injection> injection(std::in_place, path, [&](const Operation& operation) {
      const bool is_data = operation.path.filename().string().starts_with("data-");
      return victim && is_data && operation.call == Call::sync ? EDQUOT : kProceed;
    });
    ::testing::internal::CaptureStderr();
    const std::string thrown = outcome_of(ErrorKind::io, [&] {
      async && !waits ? writer->write_async(payload.step) : payload.write(*writer, async);
    });
    writer.reset();
    injection.reset();
    const std::string printed = ::testing::internal::GetCapturedStderr();
    EXPECT_EQ(thrown.empty(), async && !waits) << thrown;
    EXPECT_EQ(printed.find(std::strerror(EDQUOT)) != std::string::npos, victim && thrown.empty())
        << printed;
    EXPECT_EQ(exit_will_fail().exchange(false), victim && thrown.empty());
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) expect_recovery(path, kAppending, kAppending.before);
  }
}

TEST_P(Failing, RanksThatDisagree) {
  if (ranks == 1) GTEST_SKIP() << "one rank cannot disagree";
  const auto expect_refused = [&](const char* word, const std::function<void()>& work) {
    EXPECT_NE(outcome_of(ErrorKind::invalid_argument, work).find(word), std::string::npos) << word;
  };
  const bool odd = rank == ranks - 1;
  if (rank == 0) kAppending.prepare(path);
  for (const auto& [word, other] : std::map<std::string, WriteOptions>{
           {"'mode'", {.mode = Mode::overwrite}},
           {"'repeat'", {.mode = Mode::append, .repeat = Repeat::rewind}},
           {"'sync'", {.mode = Mode::append, .sync = false}}}) {
    const WriteOptions options = odd ? other : WriteOptions{.mode = Mode::append};
    expect_refused(word.c_str(), [&] { Writer(MPI_COMM_WORLD, path, options); });
  }
  expect_refused("'path'", [&] { Writer(MPI_COMM_WORLD, odd ? path + "2" : path, appending()); });

  std::optional<Writer> writer(std::in_place, MPI_COMM_WORLD, path, appending(ranks));
  const auto expect_step_refused = [&](const char* word, void (*change)(OutputStep&)) {
    Payload payload(kAppending.step, 1, {rank, ranks});
    if (odd) change(payload.step);
    expect_refused(word, [&] { payload.write(*writer, GetParam()); });
  };
  expect_step_refused("'step'", [](OutputStep& step) { ++step.step; });
  expect_step_refused("'type' of field 'f'",
                      [](OutputStep& step) { step.grids[0].fields[0].type = Type::int32; });
  expect_step_refused("no rank has", [](OutputStep& step) { step.grids[0].fields[0].name = "g"; });
  expect_step_refused("'tolerance' of field 'position'",
                      [](OutputStep& step) { step.particles[0].fields[0].options.tolerance = 1; });
  expect_step_refused("'mass'",
                      [](OutputStep& step) { step.particles[0].add_field<float>("mass"); });
  Payload(kAppending.step, kNewVersion, {rank, ranks}).write(*writer, GetParam());
  writer.reset();
  if (rank == 0) expect_recovery(path, kAppending, kAppending.after);
}

INSTANTIATE_TEST_SUITE_P(, Failing, ::testing::Bool(),
                         [](const auto& way) { return way.param ? "Async" : "Sync"; });

}  // namespace
}  // namespace wavepatch::testing
