#pragma once

#include "benchmarks/experiments/results.hpp"
#include "benchmarks/experiments/run_options.hpp"
#include "wavepatch/convert/progress_line.hpp"
#include "wavepatch/support/ranks.hpp"

// What rank 0 says on standard error before and while an experiment runs.
namespace wavepatch::cli::bench {

/// What some writes ask of the file system: bytes before compression, and data files.
struct WriteCost {
  std::uint64_t bytes = 0;
  std::int64_t files = 0;
};

/// Says it early enough for a job that would fill a quota to be cancelled.
void announce_cost(const detail::Ranks& ranks, const WriteCost& total, std::uint64_t bytes_at_once);

/// A bar in a terminal. With --progress it is a line for each turn, which suits a job's log and
/// outlasts a job that runs out of time.
class TurnLog {
 public:
  TurnLog(const detail::Ranks& ranks, const RunOptions& run_options, std::int64_t turns);

  /// `figures` have the turn's "seconds".
  void finished(Figures labels, const Figures& figures);

 private:
  bool lines_;
  convert::ProgressLine bar_;
  std::int64_t turns_;
  std::int64_t done_ = 0;
};

}  // namespace wavepatch::cli::bench
