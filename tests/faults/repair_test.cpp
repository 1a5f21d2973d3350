#include "writer/repair/repair.hpp"

#include <fstream>
#include <set>

#include "tests/faults/scenarios.hpp"

namespace wavepatch::testing {
namespace {

class Repairing : public InScratch {
 protected:
  /// What starts so, within the dataset.
  [[nodiscard]] std::vector<fs::path> named(const fs::path& start) const {
    std::vector<fs::path> found;
    for (const auto& entry : fs::directory_iterator(path / start.parent_path())) {
      if (entry.path().filename().string().starts_with(start.filename().string())) {
        found.push_back(entry.path());
      }
    }
    return found;
  }

  void lose(const std::vector<std::string>& starts) const {
    for (const std::string& start : starts) {
      for (const fs::path& file : named(start)) fs::remove_all(file);
    }
  }

  /// The contents of all files, wherever they are, but for the locks.
  [[nodiscard]] std::set<std::string> all_bytes() const {
    std::set<std::string> contents;
    for (const auto& entry : fs::recursive_directory_iterator(path)) {
      const fs::path name = entry.path().filename();
      if (entry.is_regular_file() && name != kOwnerName && name != kNextManifestName) {
        contents.emplace(text_of(read_file(entry.path(), 1 << 20)));
      }
    }
    return contents;
  }

  /// Expects that no file is lost, and that there is nothing left to repair.
  Versions repair() const {
    const std::set<std::string> before = all_bytes();
    repair_dataset(path);
    const std::set<std::string> after = all_bytes();
    for (const std::string& contents : before) {
      const auto found = after.lower_bound(contents);  // One that was half written may be finished.
      EXPECT_TRUE(found != after.end() && found->starts_with(contents)) << contents;
    }
    EXPECT_EQ(repair_dataset(path, {.dry_run = true}).faults, std::vector<std::string>());
    return read_versions(path);
  }

  void expect_appendable() const {
    Versions expected = read_versions(path);
    ASSERT_TRUE(write_in_child(path, {.step = 1000}, false, {}));
    expected[1000] = kNewVersion;
    EXPECT_EQ(read_versions(path), expected);
    expect_no_leftovers(path);
  }

  const std::vector<std::vector<std::string>> losses_{
      {"manifest.json"}, {"steps-"}, {"manifest.json", "steps-"}};
};

TEST_F(Repairing, MendsACutOrAFlippedByteAnywhereInTheManifestOrTheLog) {
  for (const char* start : {"manifest.json", "steps-"}) {
    for (std::size_t at = 0; !HasFailure(); at += 5) {
      SCOPED_TRACE(concat(start, ", byte ", at));
      kAppending.prepare(path);
      const fs::path file = named(start).at(0);
      Bytes bytes = read_file(file, 1 << 20);
      if (at >= bytes.size()) break;
      bytes[at] ^= std::byte{4};
      if (at % 2 == 0) bytes.resize(at);
      std::ofstream(file) << text_of(bytes);
      EXPECT_EQ(repair(), kAppending.before);
      expect_appendable();
    }
  }
}

TEST_F(Repairing, BringsBackNothingThatWasReplacedWhereverTheWriterWasKilled) {
  for (const Scenario& scenario :
       {kAppending, kOverwriting, kReplacing, kRewinding, kKeeping, kRemoving}) {
    for (const std::vector<std::string>& lost : losses_) {
      bool survived = false;
      for (int number = 0; !survived && !HasFailure(); ++number) {
        SCOPED_TRACE(concat(scenario.name, ", operation ", number, ", ", lost.size(), lost[0]));
        scenario.prepare(path);
        // Until its metadata is begun, one unfinished step is like another.
        const auto late = [kill = kill_at(number),
                           due = !scenario.removed.empty()](const Operation& next) mutable {
          due = due || next.path.filename() == "step.json";
          return due ? kill(next) : kProceed;
        };
        survived = write_in_child(path, scenario, false, late);
        const Versions committed = read_versions(path);
        lose(lost);
        // Only the manifest knows whether a step that is whole was committed.
        if (const Versions found = repair(); found != scenario.after || lost[0] == "steps-") {
          EXPECT_EQ(found, committed);
        }
        expect_appendable();
      }
    }
  }
}

TEST_F(Repairing, CanBeKilledAtEachOperationAndRunAgain) {
  for (const Scenario& scenario : {kOverwriting, kRewinding, kRemoving}) {
    for (const std::vector<std::string>& lost : losses_) {
      for (int number = 0, status = Child::kKilled; status != 0 && !HasFailure(); ++number) {
        SCOPED_TRACE(concat(scenario.name, ", operation ", number, ", ", lost.size(), lost[0]));
        scenario.prepare(path);
        ASSERT_FALSE(write_in_child(path, scenario, false, kill_at_commit(path, true)));
        lose(lost);
        status = Child([&] {
                   const Injection injection(path, kill_at(number));
                   repair_dataset(path);
                   return 0;
                 }).wait();
        ASSERT_LE(status, 0);
        EXPECT_EQ(repair(), scenario.after);
        expect_appendable();
      }
    }
  }
}

TEST_F(Repairing, KeepsTheAttributesWhereverItIsKilled) {
  const Attributes attributes{{"by", "me"}};
  for (const std::vector<std::string>& lost : losses_) {
    for (int number = 0, status = Child::kKilled; status != 0 && !HasFailure(); ++number) {
      SCOPED_TRACE(concat("operation ", number, ", ", lost.size(), lost[0]));
      fs::remove_all(path);
      Writer(path, {.attributes = attributes}).write(Payload(0, 1).step);
      lose(lost);
      status = Child([&] {
                 const Injection injection(path, kill_at(number));
                 repair_dataset(path);
                 return 0;
               }).wait();
      ASSERT_LE(status, 0);
      repair();
      EXPECT_EQ(Dataset(path).attributes(), attributes);
    }
  }
}

TEST_F(Repairing, SetsAsideAStepThatIsNotWholeWhereTheRestOfItCanBeRead) {
  kAppending.prepare(path);
  fs::resize_file(named("steps/000050").at(0) / "table-0-0.bin", 100);
  lose({"manifest.json"});
  EXPECT_EQ(repair(), (Versions{{0, 1}, {100, 3}}));
  const Field field = Dataset(path + "/set-aside/repair-1/unused-1.wvp").step(50).field();
  EXPECT_EQ(field.read<float>(field.extent()), Payload(50, 2).samples);
}

TEST_F(Repairing, DoesNotBringBackReplacedStepsThatABackupHasRestored) {
  for (const Scenario& scenario : {kOverwriting, kReplacing, kRewinding, kKeeping, kRemoving}) {
    scenario.prepare(path);
    const fs::path backup = scratch_ / scenario.name;
    fs::copy(path + "/steps", backup, fs::copy_options::recursive);
    ASSERT_TRUE(write_in_child(path, scenario, false, {}));
    const auto yesterday = fs::file_time_type::clock::now() - std::chrono::hours(24);
    fs::copy(backup, path + "/steps",
             fs::copy_options::recursive | fs::copy_options::skip_existing);
    for (const auto& entry : fs::directory_iterator(backup)) {
      fs::last_write_time(path / ("steps" / entry.path().filename()) / "step.json", yesterday);
    }
    lose({"manifest.json"});
    EXPECT_EQ(repair(), scenario.after) << scenario.name;
  }
}

TEST_F(Repairing, DoesNotBringBackRemovedStepsInACopyThatWasUpdatedWithoutDeleting) {
  for (const Scenario& scenario : {kKeeping, kRemoving}) {
    scenario.prepare(path);
    const fs::path earlier = scratch_ / scenario.name;
    fs::copy(path, earlier, fs::copy_options::recursive);
    ASSERT_TRUE(write_in_child(path, scenario, false, {}));
    // With the times that `rsync -a` would leave. The last step is the latest.
    auto time = fs::file_time_type::clock::now() - std::chrono::hours(24);
    const std::set<fs::path> files{fs::recursive_directory_iterator(earlier), {}};
    fs::copy(earlier, path, fs::copy_options::recursive | fs::copy_options::skip_existing);
    for (const fs::path& file : files) {
      fs::last_write_time(path / file.lexically_relative(earlier), time += std::chrono::seconds(1));
    }
    EXPECT_EQ(repair(), scenario.after) << scenario.name;
    lose({"manifest.json"});
    EXPECT_EQ(repair(), scenario.after) << scenario.name;
  }
}

TEST_F(Repairing, FinishesTheCommitOfACopyThatHasTheOldManifestButNotTheOldSteps) {
  const fs::path original = scratch_ / "original.wvp";
  for (const Scenario& scenario : {kKeeping, kOverwriting, kRemoving}) {
    SCOPED_TRACE(scenario.name);
    scenario.prepare(original);
    ASSERT_FALSE(write_in_child(original, scenario, false, kill_at_commit(original, false)));
    fs::remove_all(path);
    fs::copy(original, path, fs::copy_options::recursive);
    lose({"steps/000000"});
    if (scenario.removed.empty()) {
      EXPECT_TRUE(fails_with(ErrorKind::damaged, "repair", [&] { Writer(path, appending()); }));
    }
    const Repair planned(path, {.dry_run = true});
    EXPECT_TRUE(planned.lost_steps.empty() && planned.unnamed_lost_steps == 0);
    EXPECT_EQ(repair(), scenario.after);
  }
}

TEST_F(Repairing, TakesTheLaterStepsOfALogThatIsCutBetweenLines) {
  kAppending.prepare(path);
  ASSERT_TRUE(write_in_child(path, kAppending, false, {}));
  fs::resize_file(named("steps-").at(0), 3 * kLogLineSize);
  lose({"manifest.json"});
  EXPECT_EQ(repair(), kAppending.after);
}

TEST_F(Repairing, TakesTheStepsThatAnOldCopyOfTheManifestLeavesOut) {
  for (const Scenario& scenario : {kAppending, kReplacing, kKeeping, kRemoving}) {
    scenario.prepare(path);
    const Bytes old = read_file(path + "/manifest.json", 1 << 20);
    ASSERT_TRUE(write_in_child(path, scenario, false, {}));
    std::ofstream(path + "/manifest.json") << text_of(old);
    const Repair planned(path, {.dry_run = true});
    EXPECT_TRUE(planned.lost_steps.empty() && planned.unnamed_lost_steps == 0) << scenario.name;
    EXPECT_EQ(repair(), scenario.after) << scenario.name;
  }
}

TEST_F(Repairing, DoesNotTakeAFileThatCannotBeReadJustNowForDamage) {
  kAppending.prepare(path);
  lose({"manifest.json"});
  const Injection injection(path, [](const Operation& operation) {
    EXPECT_FALSE(operation.changes_files()) << operation.path;
    return operation.path.filename() == "data-0.bin" ? EIO : kProceed;
  });
  EXPECT_TRUE(fails_with(ErrorKind::io, "data-0.bin", [&] { repair_dataset(path); }));
}

TEST_F(Repairing, IsNotCalledForByAFileThatIsDenied) {
  kAppending.prepare(path);
  const auto verify = [&](int answer) {
    const Injection injection(path, [&](const Operation& operation) {
      return operation.path.filename() == "data-0.bin" ? answer : kProceed;
    });
    return Dataset(path).last_step().verify();
  };
  for (const int refusal : {EACCES, EMFILE}) {
    EXPECT_TRUE(fails_with(ErrorKind::io, "data-0.bin", [&] { verify(refusal); }));
  }
  EXPECT_FALSE(verify(EIO).empty());
}

TEST_F(Repairing, IsRefusedWhileAWriterHasTheDataset) {
  kAppending.prepare(path);
  const Writer writer(path, appending());
  lose({"manifest.json"});
  EXPECT_TRUE(fails_with(ErrorKind::busy, "another writer", [&] { repair_dataset(path); }));
}

}  // namespace
}  // namespace wavepatch::testing
