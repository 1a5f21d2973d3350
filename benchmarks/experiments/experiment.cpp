#include "benchmarks/experiments/experiment.hpp"

#include <iostream>
#include <memory>

#include "benchmarks/experiments/measurement.hpp"
#include "wavepatch/support/file.hpp"

namespace wavepatch::cli::bench {
namespace {

using namespace detail;

constexpr std::string_view kStandardOutput = "-";

/// Before the experiment, which may take an allocation's worth of time.
void check_csv_file(const fs::path& path) {
  if (path_exists(path))
    fail(ErrorKind::exists, quote(path.string()), " exists; choose another name");
  write_new_file(path, {}, false);
  remove_file(path);
}

Experiment with_output(Measurement measurement) {
  const auto csv = std::make_shared<std::string>();
  measurement.options.push_back({"--csv", "FILE",
                                 "Also write CSV to a new file; with -, print only that",
                                 [=](const std::string& path) {
                                   if (path.empty()) reject("the name is empty");
                                   *csv = path;
                                 }});
  const auto run = [csv, name = measurement.name, measure = measurement.run](
                       const Ranks& ranks, const RunOptions& run_options) {
    const bool only_csv = *csv == kStandardOutput;
    const bool saves_csv = !only_csv && !csv->empty();
    if (only_csv && run_options.json) reject("give --json or --csv -, not both");
    if (saves_csv) ranks.first_does([&] { check_csv_file(*csv); });
    Results results = measure(ranks, run_options);
    ranks.first_does([&] {
      results.setting.insert(results.setting.begin(), {"experiment", name});
      results.setting.emplace_back("version", WAVEPATCH_VERSION);
      std::cout << (only_csv ? as_csv : run_options.json ? as_json : as_table)(results);
      if (saves_csv) write_new_file(*csv, bytes_of(as_csv(results)), false);
    });
  };
  return {std::move(measurement.name), std::move(measurement.help), std::move(measurement.options),
          run};
}

}  // namespace

std::vector<Experiment> experiments() {
  std::vector<Experiment> all;
  for (const auto make :
       {distribution_measurement, aggregation_measurement, sizes_measurement, pipelines_measurement,
        s3d_measurement, idx_measurement, reads_measurement, plan_measurement}) {
    all.push_back(with_output(make()));
  }
  return all;
}

}  // namespace wavepatch::cli::bench
