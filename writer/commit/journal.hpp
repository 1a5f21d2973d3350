#pragma once

#include <vector>

#include "writer/commit/committed.hpp"

namespace wavepatch::detail {

constexpr const char* kAsideName = "set-aside";

/// Steps to delete or move, depending on whether a commit succeeds. It is written first, so that
/// the next writer can tidy up without guessing which files are leftovers or listing all steps.
struct Journal {
  std::uint64_t old_log = 0;
  std::uint64_t new_log = 0;
  /// How many steps there are after the commit. 0 while a series is still being written.
  std::int64_t steps = 0;
  /// The new steps, if any. They are deleted unless the commit happens.
  std::vector<StepRecord> added{};
  /// Deleted if it happens: those that are replaced, overwritten or removed.
  std::vector<StepRecord> replaced{};
  /// Set aside if it happens.
  std::vector<StepRecord> rewound{};

  [[nodiscard]] bool is_about(const Manifest& manifest) const {
    return manifest.log == old_log || manifest.log == new_log;
  }
  [[nodiscard]] bool has_happened(const Manifest& manifest) const {
    return manifest.log == new_log && manifest.steps >= steps;
  }
  /// The dataset for the rewound steps, relative to their own.
  [[nodiscard]] fs::path aside() const;
  /// `replaced`, without the steps of a series that were never listed.
  [[nodiscard]] std::vector<StepRecord> deleted_old_steps() const;
};

void write_journal(const WriterLock& lock, const Journal& journal);
/// Adds a step to the journal of a series, which has `index` steps so far.
void extend_journal(const WriterLock& lock, std::size_t index, const StepRecord& added);
/// Takes the place of any earlier journal, and is never found cut short after a kill.
void replace_journal(const WriterLock& lock, const Journal& journal);
/// One that was cut short yields what is whole; nothing else had been touched by then.
std::optional<Journal> read_journal(const fs::path& staging);

/// What to do about a step's folder that the system refuses to delete or move.
enum class IfStuck {
  fail,   ///< The journal stays, for another try.
  leave,  ///< It must not keep new steps from being written.
};

/// Tidies up after the commit of the journal on `staging`, whether it happened or not. It can be
/// interrupted and run again. It does nothing if there is no journal, and throws before it touches
/// a step if the manifest or the log is damaged or the lock is lost.
void settle_journal(const WriterLock& lock, const fs::path& dataset, const fs::path& staging,
                    bool sync, IfStuck if_stuck);

/// Moves steps to a new dataset, `aside`, within `dataset`, which gets their shared parts
/// too. It can be run again.
void set_aside(const WriterLock& lock, const fs::path& dataset, const fs::path& aside,
               const std::vector<StepRecord>& records, Manifest manifest, bool sync,
               IfStuck if_stuck);

}  // namespace wavepatch::detail
