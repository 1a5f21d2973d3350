#pragma once

#include <optional>
#include <vector>

#include "core/format/step_metadata.hpp"
#include "wavepatch/write_options.hpp"
#include "writer/commit/journal.hpp"
#include "writer/commit/shared_folders.hpp"

namespace wavepatch::detail {

/// The dataset's directory, which only rank 0 manages. It holds the lock against other writers.
class Store {
 public:
  Store(const fs::path& path, const WriteOptions& options);
  /// Takes away a series that was not committed, and a dataset that it created and that never got a
  /// step.
  ~Store();
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;

  [[nodiscard]] std::optional<std::int64_t> last_step() const;

  /// Makes and returns the directory for a step's files. Throws if that step may not be written.
  fs::path begin_step(std::int64_t step, Repeat repeat);
  /// A stored part with this key, or else a new folder for the step that has been begun.
  StoredSharedPart find_or_place_shared(std::uint64_t key);
  /// Makes the step visible, as the last thing that it does, or adds it to the series. Returns the
  /// size of its metadata and its new shared parts.
  std::uint64_t commit(StepMetadata& step);
  /// Makes the commit survive a power cut, if the options ask for that.
  void sync() const;
  /// Removes what the last step left unused, whether it was committed or failed. If that fails
  /// too, the next step or writer tries again. False if the lock turns out to be lost.
  bool tidy() noexcept;

  /// Commits the dataset with only the `kept` of its steps, and then deletes the `removed` ones.
  void remove(std::vector<StepRecord> removed, std::vector<StepRecord> kept);

  /// Steps are then held back until commit_series().
  void begin_series();
  /// As commit() does for one step. The series ends even if this fails, and is for tidy() to
  /// remove.
  void commit_series();
  void abandon_series() noexcept;

 private:
  /// What a commit does to the dataset.
  struct Change {
    Journal journal;
    Manifest after;
    /// The steps that stay, if it needs a new log.
    std::vector<StepRecord> kept{};
  };

  struct Series {
    std::uint64_t log = 0;
    /// The number of its first step, which `keep` may have dropped since.
    std::optional<std::int64_t> first{};
    std::vector<StepRecord> whole{};
    /// Those in its journal: the whole ones, those that failed, and `dropped`.
    std::vector<StepRecord> begun{};
    /// Whole steps that `keep` has no room for, until they are deleted.
    std::vector<StepRecord> dropped{};
    /// The shared folders that it has begun, which no committed step uses.
    std::set<std::string> shared_folders{};
  };

  /// True if there is a dataset, and false if there is room for one.
  [[nodiscard]] bool examine() const;
  void create();
  void remove_unused_dataset(const Manifest& manifest);
  void check_repeat(const Committed& committed, std::int64_t step, Repeat repeat) const;
  /// For steps with rising numbers, and a new log if that is given or needed. A rewind starts at
  /// the number `first`.
  [[nodiscard]] Change plan(const Committed& committed, std::vector<StepRecord> added,
                            std::int64_t first, Repeat repeat,
                            std::optional<std::uint64_t> new_log) const;
  [[nodiscard]] bool exceeds_keep(std::int64_t steps) const;
  /// Leaves `keep` steps among the kept and the added ones. Throws if the last new one is not.
  void drop_lowest_steps(Change& change) const;
  void add_to_series(const StepRecord& record);
  void delete_dropped_steps();
  void publish(const std::vector<StepRecord>& added);
  void withdraw_steps();

  fs::path path_;
  std::string shown_path_;
  const WriteOptions& options_;
  std::optional<WriterLock> lock_;
  /// The deepest first.
  std::vector<fs::path> made_directories_;
  bool made_manifest_ = false;
  /// The log of the steps that the first commit overwrites.
  std::optional<std::uint64_t> overwritten_log_;

  std::optional<Series> series_;
  /// The step in progress, until it is committed or in the series.
  std::optional<StepRecord> record_;
  /// Until it is committed.
  std::optional<Change> change_;
  /// How many shared parts the step in progress has begun.
  std::int64_t new_shared_parts_ = 0;
  /// Loaded when a step first has a shared part.
  std::optional<RecentSharedParts> recent_shared_;
};

}  // namespace wavepatch::detail
