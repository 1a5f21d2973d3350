// The program that `wavepatch bench` starts. It gets the same words, beginning with "bench".
#include "benchmarks/experiments/experiment.hpp"
#include "benchmarks/experiments/options.hpp"
#include "cli/parsing.hpp"
#include "cli/program.hpp"
#include "convert/pipeline/signal_watch.hpp"

namespace wavepatch::cli::bench {
namespace {

void define_options(CLI::App& command, const Experiment& experiment, RunOptions& options) {
  for (const Option& option : experiment.options) add_option(command, option);
  add_option(command, {"--runs", "N", "Timed runs of each contender (default: 5)",
                       [&](const std::string& text) { options.runs = parse_at_least(text, 1); }});
  add_option(command,
             {"--directory", "DIR", "Where files are written and removed again (default: here)",
              [&](const std::string& path) { options.directory = path; }});
  command.add_flag("--progress", options.progress,
                   "Print a line for each turn, also outside a terminal");
  command.add_flag("--json", options.json, "Print JSON");
}

void run_experiment(int argc, const char* const* argv, const CommunicatorPtr& communicator,
                    bool speak) {
  CLI::App app("", "wavepatch");
  app.require_subcommand(1);
  CLI::App* bench = app.add_subcommand("bench", "Run an experiment, alone or under mpiexec");
  bench->require_subcommand(1);
  RunOptions options;
  const std::vector<Experiment> all = experiments();
  const Experiment* chosen = nullptr;
  for (const Experiment& experiment : all) {
    CLI::App* command = bench->add_subcommand(experiment.name, experiment.help);
    command->callback([&] { chosen = &experiment; });
    define_options(*command, experiment, options);
  }
  if (!parse_words(app, argc, argv, speak)) return;
  const convert::SignalWatch signal_watch;
  detail::Ranks::with(communicator, [&](const detail::Ranks& ranks) {
    chosen->run(ranks, options);
    ranks.first_does(flush_output);
  });
}

}  // namespace
}  // namespace wavepatch::cli::bench

int main(int argc, char** argv) {
  using namespace wavepatch::cli;
  return with_mpi_if_launched(argc, argv, [&](const wavepatch::CommunicatorPtr& communicator) {
    return exit_status_of(argc, argv, communicator, [&](bool speak) {
      bench::run_experiment(argc, argv, communicator, speak);
    });
  });
}
