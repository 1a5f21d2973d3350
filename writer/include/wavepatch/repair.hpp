#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace wavepatch {

struct RepairOptions {
  bool dry_run = false;
  /// Also list the whole steps that the log does not have.
  bool adopt = false;
};

/// Gives a dataset a manifest and a log of the steps that are whole, unless it has them, and says
/// what that took. It deletes nothing, and can be killed and run again. Failures are thrown as
/// Error.
struct Repair {
  /// `path` is the dataset or its manifest.
  explicit Repair(const std::filesystem::path& path, const RepairOptions& options = {});

  struct Step {
    std::int64_t step;
    double time;
  };
  struct SetAside {
    std::int64_t step;
    /// Where it was, within the dataset.
    std::string folder;
    std::string reason;
    std::filesystem::path moved_to;
  };

  std::filesystem::path dataset;
  /// What was wrong with the manifest and the log. Without any, nothing was done.
  std::vector<std::string> faults;
  std::vector<Step> steps;
  std::vector<SetAside> set_aside;
  /// If nothing was done: the whole steps that `adopt` would list.
  std::vector<std::int64_t> unlisted_steps;
  std::vector<std::int64_t> lost_steps;
  /// Those that the manifest counted beyond what the log names and the folders hold.
  std::int64_t unnamed_lost_steps = 0;
  bool attributes_lost = false;
  /// Where the old manifest and log are kept.
  std::filesystem::path kept_in;
};

}  // namespace wavepatch
