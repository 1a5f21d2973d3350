#include <optional>

#include "cli/commands.hpp"
#include "cli/program.hpp"
#include "cli/same_command.hpp"
#include "cli/signal_watch.hpp"

namespace wavepatch::cli {
namespace {

void execute(const Arguments& arguments, MPI_Comm communicator) {
  const bool transfers =
      arguments.command == Command::convert || arguments.command == Command::extract;
  if (transfers) require_same_files(communicator, arguments);
  std::optional<SignalWatch> signal_watch;
  if (transfers) signal_watch.emplace();
  // Rank 0 looks at IN for all: ranks that came to different views of it would wait for each other.
  detail::Bytes seen;
  detail::put(seen, input_format(arguments));
  detail::Ranks::with(communicator, [&](const detail::Ranks& ranks) { ranks.broadcast(seen); });
  const auto input = detail::load<Format>(seen.data());
  check_formats(arguments, input);
  detail::Ranks::with(communicator, [&](const detail::Ranks& ranks) {
    if (transfers) transfer(ranks, arguments, input);
    ranks.first_does([&] {
      if (arguments.command == Command::info) info(arguments);
      if (arguments.command == Command::verify) verify(arguments);
      if (arguments.command == Command::repair) repair(arguments);
      flush_output();
    });
  });
}

}  // namespace

int run(int argc, const char* const* argv, MPI_Comm communicator) {
  return exit_status_of(argc, argv, communicator, [&](bool speak) {
    if (const auto arguments = parse_arguments(argc, argv, speak))
      execute(*arguments, communicator);
  });
}

}  // namespace wavepatch::cli
