#pragma once

#include <vector>

#include "writer/commit/committed.hpp"

namespace wavepatch::detail {

/// What a commit puts in doubt. It is written down first, so that whoever comes next can tidy up
/// without guessing which files are leftovers, and without listing all steps.
struct Journal {
  std::uint64_t old_log = 0;
  std::uint64_t new_log = 0;
  /// The new step and those that it replaces: each is deleted unless it is committed.
  std::vector<StepRecord> doubtful;
  /// Each of these is set aside unless it is still committed.
  std::vector<StepRecord> rewound;
};

void write_journal(const fs::path& dataset, const Journal& journal);

/// Tidies up after the journal's commit, whether it happened or not. It can be interrupted and run
/// again, and does nothing if there is no journal.
void settle_journal(const fs::path& dataset, bool sync);

}  // namespace wavepatch::detail
