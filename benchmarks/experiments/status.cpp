#include "benchmarks/experiments/status.hpp"

#include <iostream>

namespace wavepatch::cli::bench {

using namespace detail;

void announce_cost(const Ranks& ranks, const WriteCost& total, std::uint64_t bytes_at_once) {
  if (ranks.rank() != 0) return;
  std::cerr << concat("Writing about ", byte_size(static_cast<double>(total.bytes)), " in ",
                      total.files, " data files, ", byte_size(static_cast<double>(bytes_at_once)),
                      " at a time; less if it is compressed.\n");
}

TurnLog::TurnLog(const Ranks& ranks, const RunOptions& run_options, std::int64_t turns)
    : lines_(ranks.rank() == 0 && run_options.progress),
      bar_("Measuring", ranks.rank() == 0 && !lines_, false),
      turns_(turns) {}

void TurnLog::finished(Figures labels, const Figures& figures) {
  ++done_;
  bar_.show(static_cast<double>(done_) / static_cast<double>(turns_));
  if (!lines_) return;
  labels.emplace_back("seconds", number_in(figures, "seconds"));
  std::cerr << concat('[', done_, '/', turns_, "] ", line_of(labels));
}

}  // namespace wavepatch::cli::bench
