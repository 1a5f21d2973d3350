#pragma once

#include <functional>
#include <string>
#include <vector>

#include "benchmarks/experiments/run_options.hpp"
#include "cli/arguments.hpp"
#include "wavepatch/support/ranks.hpp"

namespace wavepatch::cli::bench {

/// A subcommand of `wavepatch bench`. Each also has --runs, --directory and --json.
struct Experiment {
  std::string name;
  std::string help;
  std::vector<Option> options;
  /// Runs with what the options have set. Collective.
  std::function<void(const detail::Ranks&, const RunOptions&)> run;
};

std::vector<Experiment> experiments();

}  // namespace wavepatch::cli::bench
