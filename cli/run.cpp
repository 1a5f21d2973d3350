#include "cli/commands.hpp"
#include "cli/program.hpp"
#include "cli/progress.hpp"
#include "cli/report.hpp"
#include "cli/same_command.hpp"
#include "convert/checks.hpp"
#include "convert/convert.hpp"
#include "convert/pipeline/signal_watch.hpp"
#include "core/util/stopwatch.hpp"

namespace wavepatch::cli {
namespace {

/// A failure to print is a failure of all ranks.
void on_first_rank(MPI_Comm communicator, const std::function<void()>& print) {
  detail::Ranks::with(communicator, [&](const detail::Ranks& ranks) {
    ranks.first_does([&] {
      print();
      flush_output();
    });
  });
}

void convert_or_extract(const Arguments& arguments, MPI_Comm communicator, bool speak) {
  require_same_files(communicator, arguments);
  const convert::SignalWatch signal_watch;
  detail::Stopwatch stopwatch;
  // The progress line is gone by the time that the result is reported.
  const convert::Summary summary = [&] {
    Progress progress(arguments.is_extraction ? "Extracting" : "Writing", speak,
                      arguments.progress);
    return convert::run(communicator, arguments, [&](double fraction) { progress.show(fraction); });
  }();
  on_first_rank(communicator, [&] { report(arguments, summary, stopwatch.lap()); });
}

void execute(const Arguments& arguments, MPI_Comm communicator, bool speak) {
  if (arguments.command == Command::convert || arguments.command == Command::extract) {
    return convert_or_extract(arguments, communicator, speak);
  }
  convert::refuse_foreign_dataset(arguments.input);
  on_first_rank(communicator, [&] {
    if (arguments.command == Command::info) info(arguments);
    if (arguments.command == Command::verify) verify(arguments);
    if (arguments.command == Command::repair) repair(arguments);
  });
}

}  // namespace

int run(int argc, const char* const* argv, MPI_Comm communicator) {
  return exit_status_of(argc, argv, communicator, [&](bool speak) {
    if (const auto arguments = parse_arguments(argc, argv, speak)) {
      execute(*arguments, communicator, speak);
    }
  });
}

}  // namespace wavepatch::cli
