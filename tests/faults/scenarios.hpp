#pragma once

#include <map>

#include "tests/faults/injector.hpp"
#include "tests/support/samples.hpp"

// What the writers under test write, and what must then be on disk.
namespace wavepatch::testing {

/// By step number, the version of the step, from which all its values follow.
using Versions = std::map<std::int64_t, std::int64_t>;

/// The version of the step that is written under a fault.
constexpr std::int64_t kNewVersion = 9;

/// One step that is written into a dataset, or some that are removed from it.
struct Scenario {
  std::string name{};
  Mode mode = Mode::append;
  Repeat repeat = Repeat::refuse;
  std::int64_t step = 0;
  Versions before{};
  Versions after{};
  Versions set_aside{};
  std::int64_t keep = 0;
  std::vector<std::int64_t> removed{};

  [[nodiscard]] WriteOptions options(int ranks = 1) const;
  /// Makes `before` anew, with a file of the user's in the dataset's folder and in each step's.
  void prepare(const fs::path& dataset) const;
  /// From one process.
  void run(const fs::path& dataset, bool async = false) const;
};

extern const Scenario kCreating, kAppending, kOverwriting, kReplacing, kRewinding, kKeeping,
    kRemoving;
/// Those that write a step.
const std::vector<Scenario>& all_scenarios();
std::vector<Scenario> all_scenarios_and_removal();

/// For a writer that adds steps after the last.
WriteOptions appending(int ranks = 1);

struct Share {
  int rank = 0;
  int ranks = 1;
  /// The grid has 3 x 1 x 1 times as many points.
  std::int64_t edge = 4;
};

/// A rank's share of a step that has a grid and particles.
class Payload {
 public:
  Payload(std::int64_t number, std::int64_t version, const Share& share = {});
  Payload(const Payload&) = delete;
  Payload& operator=(const Payload&) = delete;
  /// Returns when the step is committed.
  void write(Writer& writer, bool async = false) const;

  std::vector<float> samples;
  std::vector<double> positions;
  OutputStep step;
};

/// Fails the test unless every step is whole and has exactly the values of its version.
Versions read_versions(const fs::path& dataset);
/// Nothing is there but the manifest, its log, mark and steps, what is set aside and the user's
/// files.
void expect_no_leftovers(const fs::path& dataset);
/// After a writer of `scenario` was stopped, and the dataset was `found`: the next one can append,
/// tidies up, and touches nothing of the user's.
void expect_recovery(const fs::path& dataset, const Scenario& scenario, Versions found);

/// A forked process, which ends with the status that `work` returns, or 99 if that throws.
class Child {
 public:
  static constexpr int kKilled = -1;
  static constexpr int kStopped = -2;

  explicit Child(const std::function<int()>& work);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  /// Until it has ended or stopped.
  int wait();
  void signal(int number) const;
  [[nodiscard]] int id() const { return process_; }

 private:
  int process_;
};

/// Runs the scenario in a child, under `hook`. False if that was killed.
bool write_in_child(const fs::path& dataset, const Scenario& scenario, bool async,
                    const Hook& hook);

}  // namespace wavepatch::testing
