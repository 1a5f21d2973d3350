// Several steps that are committed at once: the dataset has all of them, or is as it was.
#include "tests/faults/scenarios.hpp"
#include "writer/repair/repair.hpp"

namespace wavepatch::testing {
namespace {

/// The scenario's step and one that the dataset has not got.
Scenario with_second_step(Scenario scenario) {
  scenario.after[scenario.step + 25] = kNewVersion;
  if (scenario.keep > 0) scenario.after.erase(scenario.after.begin());
  return scenario;
}

class InSeries : public InScratch {
 protected:
  static void add_steps(Writer& writer, const Scenario& scenario) {
    writer.begin_series();
    Payload(scenario.step, kNewVersion).write(writer);
    Payload(scenario.step + 25, kNewVersion).write(writer, true);
  }

  /// False if it was killed.
  [[nodiscard]] bool write_series_in_child(const Scenario& scenario, const Hook& hook) const {
    const int status = Child([&] {
                         const Injection injection(path, hook);
                         Writer writer(path, scenario.options());
                         add_steps(writer, scenario);
                         writer.commit_series();
                         return 0;
                       }).wait();
    EXPECT_LE(status, 0);
    return status == 0;
  }
};

TEST_F(InSeries, KilledAtEachOperation) {
  for (const Scenario& single : all_scenarios()) {
    const Scenario scenario = with_second_step(single);
    bool survived = false;
    for (int number = 0; !survived && !HasFailure(); ++number) {
      SCOPED_TRACE(concat(scenario.name, ", killed at operation ", number));
      scenario.prepare(path);
      survived = write_series_in_child(scenario, kill_at(number));
      const Versions found = read_versions(path);
      ASSERT_EQ(found, survived || found != scenario.before ? scenario.after : scenario.before);
      expect_recovery(path, scenario, found);
    }
  }
}

TEST_F(InSeries, AFullDiskAtEachOperation) {
  const Scenario scenario = with_second_step(kOverwriting);
  for (int number = 0, left = -1; left < 0 && !HasFailure(); ++number) {
    SCOPED_TRACE(concat("operation ", number));
    scenario.prepare(path);
    bool committed = true;
    {
      Writer writer(path, scenario.options());
      left = number;
      const Injection injection(path, [&](const Operation& operation) {
        const bool needs_room = operation.call != Call::look && operation.call != Call::remove;
        return needs_room && --left < 0 ? ENOSPC : kProceed;
      });
      try {
        add_steps(writer, scenario);
        writer.commit_series();
      } catch (const Error& error) {
        committed = std::string_view(error.what()).find("is committed") != std::string_view::npos;
      }
    }
    ASSERT_EQ(read_versions(path), committed ? scenario.after : scenario.before);
    if (!committed) expect_no_leftovers(path);
    expect_recovery(path, scenario, read_versions(path));
  }
}

TEST_F(InSeries, TheDatasetIsLockedAndUnchangedUntilTheCommit) {
  const Scenario scenario = with_second_step(kOverwriting);
  scenario.prepare(path);
  Writer writer(path, scenario.options());
  EXPECT_TRUE(
      fails_with(ErrorKind::invalid_argument, "no series", [&] { writer.commit_series(); }));
  add_steps(writer, scenario);
  EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "already", [&] { writer.begin_series(); }));
  EXPECT_TRUE(
      fails_with(ErrorKind::invalid_argument, "rising", [&] { Payload(7, 1).write(writer); }));
  EXPECT_TRUE(fails_with(ErrorKind::busy, "another writer", [&] { Writer(path, appending()); }));
  EXPECT_EQ(writer.last_step(), 75);
  EXPECT_EQ(read_versions(path), scenario.before);
  writer.commit_series();
  EXPECT_EQ(read_versions(path), scenario.after);
  Payload(80, 1).write(writer);
  EXPECT_EQ(read_versions(path).size(), 3);
}

TEST_F(InSeries, AStepThatFailedCanBeWrittenAgain) {
  const Scenario scenario = with_second_step(kReplacing);
  scenario.prepare(path);
  {
    Writer writer(path, scenario.options());
    writer.begin_series();
    {
      const Injection failing(path + "/steps/", [](const Operation& operation) {
        return operation.call == Call::sync || operation.call == Call::remove ? EIO : kProceed;
      });
      EXPECT_THROW(Payload(50, 1).write(writer), Error);
    }
    for (const int step : {50, 75}) Payload(step, kNewVersion).write(writer);
    writer.commit_series();
  }
  EXPECT_EQ(read_versions(path), scenario.after);
  expect_no_leftovers(path);
}

TEST_F(InSeries, RepairListsNoneOfItUnlessItWasCommitted) {
  const Scenario scenario = with_second_step(kOverwriting);
  for (const bool committed : {false, true}) {
    scenario.prepare(path);
    const Hook in_the_second_step = [kill = kill_at(0)](const Operation& operation) {
      return operation.path.string().find("/000075-") != std::string::npos ? kill(operation)
                                                                           : kProceed;
    };
    ASSERT_FALSE(write_series_in_child(
        scenario, committed ? kill_at_commit(path, true) : in_the_second_step));
    fs::remove(path + "/manifest.json");
    repair_dataset(path);
    EXPECT_EQ(read_versions(path), committed ? scenario.after : scenario.before);
  }
}

}  // namespace
}  // namespace wavepatch::testing
