// Writers get SIGKILL: alone at every file operation, and as one rank of a job.
#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "tests/faults/scenarios.hpp"

namespace wavepatch::testing {
namespace {

class Killed : public InScratch {
 protected:
  /// `run(n)` is killed at its nth operation, or returns true. At one of them the step appears.
  void sweep(const Scenario& scenario, const std::function<bool(int)>& run) const {
    bool committed = false;
    for (int number = 0;; ++number) {
      SCOPED_TRACE(concat(scenario.name, ", killed at operation ", number));
      scenario.prepare(path);
      const bool survived = run(number);
      const Versions found = read_versions(path);
      committed = committed || survived || found != scenario.before;
      ASSERT_EQ(found, committed ? scenario.after : scenario.before);
      ASSERT_FALSE(number == 0 && committed) << "the injector missed the writer";
      expect_recovery(path, scenario, found);
      if (survived || HasFailure()) return;
    }
  }

  /// Runs doomed_job on two ranks. False if one was killed.
  bool run_job(int scenario, const char* way, int rank, const char* unit, int number) const {
    fs::remove(scratch_ / "returned");
    const int status = Child([&] {
                         const int log =
                             ::open((scratch_ / "log").c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
                         dup2(log, STDOUT_FILENO);
                         dup2(log, STDERR_FILENO);
                         // Open MPI would give the other rank a second to end by itself.
                         setenv("OMPI_MCA_odls_base_sigkill_timeout", "0", 1);
                         return execlp(MPIEXEC, MPIEXEC, NUMPROC_FLAG, "2", DOOMED_JOB,
                                       path.c_str(), concat(scenario).c_str(), way,
                                       concat(rank).c_str(), unit, concat(number).c_str(), nullptr);
                       }).wait();
    EXPECT_TRUE(status == 0 || status % 128 == SIGKILL)
        << text_of(read_file(scratch_ / "log", 1 << 20));
    return status == 0;
  }

  void sweep_job(int scenario, const char* way, int rank) const {
    SCOPED_TRACE(concat(way, ", rank ", rank));
    sweep(all_scenarios()[scenario],
          [&](int number) { return run_job(scenario, way, rank, "operation", number); });
  }

  /// The job writes the scenario's step, then steps 1001, 1002 and so on.
  void kill_jobs_at_random(int trials) const {
    constexpr std::array kWays{"sync", "async", "threads"};
    std::mt19937 random(trials);
    for (int trial = 0; trial < trials && !HasFailure(); ++trial) {
      const Scenario& scenario = all_scenarios()[trial % 5];
      const auto delay = static_cast<int>(random() % (500 << random() % 9));
      SCOPED_TRACE(concat("trial ", trial));
      scenario.prepare(path);
      ASSERT_FALSE(run_job(trial % 5, kWays[trial % 3], trial % 2, "microseconds", delay));
      const std::uintmax_t returned =
          fs::exists(scratch_ / "returned") ? fs::file_size(scratch_ / "returned") : 0;
      const auto after = [&](std::uintmax_t steps) {
        Versions versions = steps == 0 ? scenario.before : scenario.after;
        for (std::uintmax_t i = 1; i < steps; ++i) versions[1000 + i] = kNewVersion;
        return versions;
      };
      const Versions found = read_versions(path);
      if (found != after(returned)) {
        EXPECT_EQ(found, after(returned + 1));
      }
      expect_recovery(path, scenario, found);
    }
  }
};

TEST_F(Killed, AtEachOperation) {
  for (const Scenario& scenario : all_scenarios_and_removal()) {
    sweep(scenario, [&](int n) { return write_in_child(path, scenario, false, kill_at(n)); });
  }
}

TEST_F(Killed, AtEachOperationOfAnAsynchronousStep) {
  for (const Scenario& scenario : all_scenarios()) {
    sweep(scenario, [&](int n) { return write_in_child(path, scenario, true, kill_at(n)); });
  }
}

TEST_F(Killed, AndItsSuccessorTooAtEachOperationOfTidyingUp) {
  for (const Scenario& scenario :
       {kAppending, kOverwriting, kReplacing, kRewinding, kKeeping, kRemoving}) {
    for (const bool committed : {false, true}) {
      for (int number = 0, status = Child::kKilled; status != 0 && !HasFailure(); ++number) {
        SCOPED_TRACE(concat(scenario.name, committed ? ", committed, " : ", ", number));
        scenario.prepare(path);
        ASSERT_FALSE(write_in_child(path, scenario, false, kill_at_commit(path, committed)));
        status = Child([&] {
                   const Injection injection(path, kill_at(number));
                   const Writer successor(path, appending());
                   return 0;
                 }).wait();
        ASSERT_LE(status, 0);
        const Versions found = read_versions(path);
        ASSERT_EQ(found, committed ? scenario.after : scenario.before);
        expect_recovery(path, scenario, found);
      }
    }
  }
}

TEST_F(Killed, OneRankOfAJobWhileItWritesItsFiles) {
  for (const auto& [way, number] : {std::pair("sync", 2), std::pair("async", 4)}) {
    kReplacing.prepare(path);
    EXPECT_FALSE(run_job(3, way, 1, "operation", number));
    EXPECT_EQ(read_versions(path), kReplacing.before);
    expect_recovery(path, kReplacing, kReplacing.before);
  }
}

TEST_F(Killed, OneRankOfAJobAtRandomMoments) {
  kill_jobs_at_random(6);
}

TEST_F(Killed, DISABLED_OneRankOfAJobAtManyRandomMoments) {
  kill_jobs_at_random(60);
}

TEST_F(Killed, DISABLED_EachRankOfAJobAtEachOperation) {
  for (int scenario = 0; scenario < std::ssize(all_scenarios()); ++scenario) {
    for (const char* way : {"sync", scenario % 2 == 0 ? "async" : "threads"}) {
      for (const int rank : {0, 1}) sweep_job(scenario, way, rank);
    }
  }
}

}  // namespace
}  // namespace wavepatch::testing
