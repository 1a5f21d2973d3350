#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "benchmarks/experiments/results.hpp"
#include "benchmarks/experiments/run_options.hpp"
#include "benchmarks/experiments/status.hpp"
#include "convert/staging/temporary_folder.hpp"
#include "wavepatch/support/ranks.hpp"

namespace wavepatch::cli::bench {

/// Where an experiment writes. Making it is collective.
class ScratchFolder {
 public:
  ScratchFolder(const detail::Ranks& ranks, const std::filesystem::path& parent);

  [[nodiscard]] std::filesystem::path path() const { return folder_.path(); }
  /// The ranks share the removal of its files, of which there may be one for each. Collective.
  void remove_files(const detail::Ranks& ranks) const;

 private:
  convert::TemporaryFolder folder_;
};

/// Collective work in a folder.
using FolderWork = std::function<Figures(const std::filesystem::path& folder)>;

struct Contender {
  /// Its "name", and what else tells it from the others.
  Figures labels;
  /// Of one run.
  WriteCost cost;
  /// Does the timed work, in an empty folder.
  FolderWork run;
  /// Reads back what the first run has written, and throws if that is wrong.
  FolderWork inspect;
};

/// The figures of `work`, after the slowest rank's "seconds". Collective.
Figures timed(const detail::Ranks& ranks, const std::function<Figures()>& work);

/// Runs the contenders in turn, once to warm up and be inspected and then --runs times, so that a
/// change in the machine's load meets all of them. Each gets a row of medians. Collective.
Results run_contest(const detail::Ranks& ranks, const RunOptions& run_options,
                    const Figures& setting, const std::vector<Contender>& contenders);

/// Every rank's value, on rank 0. Collective.
std::vector<double> of_each_rank(const detail::Ranks& ranks, double value);

}  // namespace wavepatch::cli::bench
