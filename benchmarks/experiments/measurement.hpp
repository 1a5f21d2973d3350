#pragma once

#include "benchmarks/experiments/experiment.hpp"
#include "benchmarks/experiments/results.hpp"

namespace wavepatch::cli::bench {

/// An experiment without its output.
struct Measurement {
  std::string name;
  std::string help;
  std::vector<Option> options;
  /// Collective. Only rank 0's results count.
  std::function<Results(const detail::Ranks&, const RunOptions&)> run;
};

Measurement distribution_measurement();
Measurement aggregation_measurement();
Measurement sizes_measurement();
Measurement pipelines_measurement();
Measurement s3d_measurement();
Measurement idx_measurement();
Measurement reads_measurement();
Measurement plan_measurement();

}  // namespace wavepatch::cli::bench
