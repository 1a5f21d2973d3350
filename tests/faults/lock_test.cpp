// One writer at a time, whatever flock does, and nothing deleted that is not the dataset's.
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "tests/faults/scenarios.hpp"
#include "writer/commit/folder.hpp"

namespace wavepatch::testing {
namespace {

constexpr int kRefused = 1;
const std::array kMachines{Machine{}, Machine{.has_flock = false}, Machine{.is_another_node = true},
                           Machine{.has_flock = false, .is_another_node = true}};

class Locking : public InScratch {
 protected:
  ~Locking() override { pretend({}); }

  /// For a child's status.
  static int unless_refused(const std::function<void()>& work) {
    try {
      work();
      return 0;
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::busy ||
          std::string_view(error.what()).find("another writer") == std::string_view::npos) {
        throw;
      }
      return kRefused;
    }
  }

  [[nodiscard]] Versions versions_set_aside() const {
    if (!fs::exists(path + "/set-aside")) return {};
    return read_versions(fs::directory_iterator(path + "/set-aside")->path());
  }

  void overwrite() const {
    Writer writer(path, kOverwriting.options());
    Payload(kOverwriting.step, kNewVersion).write(writer);
  }
};

TEST_F(Locking, ASecondWriterIsRefusedAndTheFirstGoesOn) {
  for (const Machine& machine : kMachines) {
    kAppending.prepare(path);
    // Forked first, since it would share a lock that it inherits.
    Child second([&] {
      raise(SIGSTOP);
      pretend(machine);
      return unless_refused([&] { overwrite(); });
    });
    ASSERT_EQ(second.wait(), Child::kStopped);
    Writer first(path, appending());
    second.signal(SIGCONT);
    EXPECT_EQ(second.wait(), kRefused);
    Payload(kAppending.step, kNewVersion).write(first);
    EXPECT_EQ(read_versions(path), kAppending.after);
  }
}

TEST_F(Locking, ASecondWriterInTheSameProcessIsToldWhoHasTheDataset) {
  for (const bool has_flock : {true, false}) {
    pretend({.has_flock = has_flock});
    const Writer first(path);
    EXPECT_TRUE(fails_with(ErrorKind::busy, concat("process ", getpid()), [&] { overwrite(); }));
  }
}

TEST_F(Locking, AKilledWriterDoesNotLockOutItsSuccessor) {
  for (Machine machine : kMachines) {
    kReplacing.prepare(path);
    pretend({});
    ASSERT_FALSE(write_in_child(path, kReplacing, false, kill_at_commit(path, false)));
    machine.is_in_a_hurry = true;
    pretend(machine);
    expect_recovery(path, kReplacing, kReplacing.before);
  }
}

TEST_F(Locking, AKilledWriterThatIsNotGoneYetDoesNotLockOutItsSuccessor) {
  for (const bool has_flock : {true, false}) {
    pretend({.has_flock = has_flock});
    kAppending.prepare(path);
    Child first([&] {
      const Writer writer(path, appending());
      const std::vector<char> slow_to_give_back(256 << 20, 1);
      return raise(SIGSTOP) + slow_to_give_back.back();
    });
    ASSERT_EQ(first.wait(), Child::kStopped);
    first.signal(SIGKILL);
    expect_recovery(path, kAppending, kAppending.before);
  }
}

TEST_F(Locking, AKilledWriterThatLooksAliveForAMomentDoesNotLockOutItsSuccessor) {
  for (const bool has_flock : {true, false}) {
    pretend({.has_flock = has_flock});
    kAppending.prepare(path);
    Child first([&] {
      const Writer writer(path, appending());
      return raise(SIGSTOP);
    });
    ASSERT_EQ(first.wait(), Child::kStopped);
    pretend({.has_flock = has_flock, .dying_process = first.id()});
    expect_recovery(path, kAppending, kAppending.before);
  }
}

TEST_F(Locking, AWriterThatWasKilledWhileItTookTheLockIsNotWaitedFor) {
  for (int number = 0; number < 6; ++number) {
    kAppending.prepare(path);
    ASSERT_FALSE(write_in_child(path, kAppending, false, kill_at(number)));
    int looks = 0;
    pretend({.is_in_a_hurry = true});
    const Injection watch(path, [&](const Operation& operation) {
      if (operation.call == Call::look && operation.path.filename() == "owner") ++looks;
      return kProceed;
    });
    const Writer successor(path, appending());
    EXPECT_LT(looks, 30) << "it has watched for a heartbeat";
  }
}

TEST_F(Locking, OfWritersThatStartTogetherWithoutFlockOneGetsIn) {
  pretend({.has_flock = false});
  for (int trial = 0; trial < 10; ++trial) {
    (trial % 2 == 0 ? kCreating : kAppending).prepare(path);
    std::deque<Child> writers;
    for (int i = 0; i < 4; ++i) {
      writers.emplace_back([&] {
        const Injection dawdle(path, [](const Operation&) { return usleep(100); });
        return unless_refused([&] {
          Writer writer(path, kOverwriting.options());
          Payload(kOverwriting.step, kNewVersion).write(writer);
          raise(SIGSTOP);
        });
      });
    }
    std::map<int, int> outcomes;
    for (Child& writer : writers) ++outcomes[writer.wait()];
    EXPECT_EQ(outcomes, (std::map<int, int>{{Child::kStopped, 1}, {kRefused, 3}}));
    EXPECT_EQ(read_versions(path), kOverwriting.after);
  }
}

TEST_F(Locking, AWriterThatWasTakenForDeadAtAnyOperationDoesNoHarmWhenItWakes) {
  pretend({.is_in_a_hurry = true});
  for (const Scenario& scenario : all_scenarios_and_removal()) {
    for (int number = 0; !HasFailure(); ++number) {
      SCOPED_TRACE(concat(scenario.name, ", stalled at operation ", number));
      scenario.prepare(path);
      Child stalled([&] {
        pretend({.is_another_node = true});
        const Injection injection(path, [&, left = number](const Operation& operation) mutable {
          if (operation.changes_files() && left-- == 0) {
            raise(SIGSTOP);
            pretend({.has_flock = false});  // So it need not wait for the successor's heartbeat.
          }
          return kProceed;
        });
        return unless_refused([&] { scenario.run(path); });
      });
      if (stalled.wait() != Child::kStopped) break;
      Versions found = read_versions(path);
      const bool committed = found == scenario.after;
      {
        Writer successor(path, appending());
        Payload(1000, 7).write(successor);
        stalled.signal(SIGCONT);
        EXPECT_EQ(stalled.wait(), committed ? 0 : kRefused);
        Payload(1001, 8).write(successor);
      }
      found.insert({{1000, 7}, {1001, 8}});
      EXPECT_EQ(read_versions(path), found);
      expect_no_leftovers(path);
    }
  }
}

TEST_F(Locking, ACopyMadeDuringARunIsNotLocked) {
  kAppending.prepare(path);
  const Writer first(path, appending());
  fs::copy(path, scratch_ / "copy.wvp", fs::copy_options::recursive);
  expect_recovery(scratch_ / "copy.wvp", kAppending, kAppending.before);
}

TEST_F(Locking, ACopyMadeDuringACommitKeepsThatStep) {
  kAppending.prepare(path);
  ASSERT_FALSE(write_in_child(path, kAppending, false, kill_at_commit(path, false)));
  const fs::path copy = scratch_ / "copy.wvp";
  fs::copy(path, copy, fs::copy_options::recursive);
  EXPECT_EQ(read_versions(copy), kAppending.after);
  expect_recovery(copy, kAppending, kAppending.after);
}

TEST_F(Locking, AWriterThatIsKilledInACopyHasNotCommitted) {
  const fs::path original = scratch_ / "original.wvp";
  kAppending.prepare(original);
  fs::copy(original, path, fs::copy_options::recursive);
  const auto before_the_commit = [kill = kill_at_commit(path, false),
                                  logged = false](const Operation& next) mutable {
    logged = logged || (next.call == Call::write && log_token(next.path.filename().string()));
    return logged ? kill(next) : kProceed;
  };
  ASSERT_FALSE(write_in_child(path, kAppending, false, before_the_commit));
  EXPECT_EQ(read_versions(path), kAppending.before);
  expect_recovery(path, kAppending, kAppending.before);
}

using Overwriting = Locking;

TEST_F(Overwriting, LeavesAloneWhatOnlyLooksLikeADataset) {
  for (const char* name : {"", "notes.txt", "manifest.json", "steps/step.json", "writers/anne"}) {
    fs::remove_all(path);
    const fs::path file = *name == 0 ? fs::path(path) : fs::path(path) / name;
    fs::create_directories(file.parent_path());
    std::ofstream(file) << "{}";
    const Injection watch(path, [&](const Operation& operation) {
      EXPECT_FALSE(operation.changes_files()) << name << ": " << operation.path;
      return kProceed;
    });
    EXPECT_THROW(overwrite(), Error) << name;
  }
}

TEST_F(Overwriting, LeavesTheOriginalOfACopyThatIsMadeOfLinks) {
  const fs::path original = scratch_ / "original.wvp";
  kOverwriting.prepare(original);
  for (const bool hard : {true, false}) {
    fs::remove_all(path);
    fs::copy(original, path, fs::copy_options::recursive | fs::copy_options::create_hard_links);
    for (const auto& entry : fs::directory_iterator(original / "steps")) {
      if (hard) break;
      const fs::path link = path / fs::relative(entry.path(), original);
      fs::remove_all(link);
      fs::create_directory_symlink(entry.path(), link);
    }
    overwrite();
    EXPECT_EQ(read_versions(path), kOverwriting.after);
    EXPECT_EQ(read_versions(original), kOverwriting.before);
  }
}

TEST_F(Overwriting, LeavesTheOriginalOfACopyWhoseStepsAreLinkedToTheSameFolder) {
  for (const Scenario& scenario : {kOverwriting, kReplacing, kRewinding}) {
    const fs::path original = scratch_ / scenario.name;
    const fs::path bulk = concat(original.string(), " steps");
    scenario.prepare(original);
    fs::rename(original / "steps", bulk);
    fs::create_directory_symlink(bulk, original / "steps");
    fs::remove_all(path);
    fs::copy(original, path, fs::copy_options::recursive | fs::copy_options::copy_symlinks);
    ASSERT_TRUE(write_in_child(path, scenario, false, {}));
    EXPECT_EQ(read_versions(path), scenario.after);
    EXPECT_EQ(read_versions(original), scenario.before);
    EXPECT_EQ(versions_set_aside(), scenario.set_aside);
  }
}

TEST_F(Overwriting, SetsAsideStepsThatAreRelativeLinks) {
  kRewinding.prepare(path);
  fs::rename(path + "/steps", scratch_ / "archive");
  fs::create_directory(path + "/steps");
  for (const auto& entry : fs::directory_iterator(scratch_ / "archive")) {
    const fs::path name = entry.path().filename();
    fs::create_directory_symlink("../../archive" / name, path / ("steps" / name));
  }
  ASSERT_TRUE(write_in_child(path, kRewinding, false, {}));
  EXPECT_EQ(versions_set_aside(), kRewinding.set_aside);
}

TEST_F(Overwriting, GoesOnBesideOldStepsThatCannotBeDeletedOrMoved) {
  for (const Scenario& scenario : {kOverwriting, kReplacing, kRewinding}) {
    for (const bool same_writer : {true, false}) {
      scenario.prepare(path);
      const Injection read_only(path + "/steps/", [](const Operation& operation) {
        return operation.call == Call::remove || operation.call == Call::rename ? EACCES : kProceed;
      });
      std::optional<Writer> writer(std::in_place, path, scenario.options());
      Payload(scenario.step, kNewVersion).write(*writer);
      if (!same_writer) writer.emplace(path, appending());
      Payload(1000, kNewVersion).write(*writer);
      Versions expected = scenario.after;
      expected[1000] = kNewVersion;
      EXPECT_EQ(read_versions(path), expected);
      EXPECT_EQ(versions_set_aside(), scenario.set_aside);
    }
  }
}

TEST_F(Locking, AChildThatOutlivesTheWriterDoesNotKeepItsLock) {
  kAppending.prepare(path);
  std::optional<Writer> first(std::in_place, path, appending());
  Child worker([] { return raise(SIGSTOP); });
  ASSERT_EQ(worker.wait(), Child::kStopped);
  first.reset();
  expect_recovery(path, kAppending, kAppending.before);
}

TEST_F(Locking, ADatasetAndItsCopyOfLinksGoTheirOwnWays) {
  const fs::path copy = scratch_ / "copy.wvp";
  kAppending.prepare(path);
  fs::copy(path, copy, fs::copy_options::recursive | fs::copy_options::create_hard_links);
  ASSERT_TRUE(write_in_child(path, kAppending, false, {}));
  expect_recovery(copy, kAppending, kAppending.before);
  EXPECT_EQ(read_versions(path), kAppending.after);
}

}  // namespace
}  // namespace wavepatch::testing
