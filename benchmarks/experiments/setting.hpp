#pragma once

#include <initializer_list>

#include "benchmarks/experiments/results.hpp"
#include "benchmarks/experiments/run_options.hpp"
#include "wavepatch/support/ranks.hpp"
#include "wavepatch/writer.hpp"

// The options that were in force, as results record them.
namespace wavepatch::cli::bench {

Figures describe_runs(const detail::Ranks& ranks, const RunOptions& run_options);
/// `left_out` names those that differ from row to row, or have no effect.
Figures describe_writer(const WriteOptions& options,
                        std::initializer_list<std::string_view> left_out = {});
/// Results get passed around, so a URL loses its login and its query.
Figure describe_dataset(std::string path);

}  // namespace wavepatch::cli::bench
