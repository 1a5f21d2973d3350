#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "cli/arguments.hpp"
#include "writer/ranks.hpp"

namespace wavepatch::cli {

/// Named numbers, in the order in which they are shown.
using Figures = std::vector<std::pair<std::string, double>>;

struct Contender {
  std::string name;
  /// Does the work once, in an empty folder. The first contender's figures are the table's columns.
  /// Collective.
  std::function<Figures(const std::filesystem::path& folder)> run;
};

/// Runs the contenders in turn, once to warm up and then --runs times, so that a change in the
/// machine's load meets all of them. Prints the median of the slowest rank's seconds and of each
/// figure, after the figures of the setting, as a table or as JSON. Collective.
void run_contest(const detail::Ranks& ranks, const Arguments& arguments, const Figures& setting,
                 const std::vector<Contender>& contenders);

}  // namespace wavepatch::cli
