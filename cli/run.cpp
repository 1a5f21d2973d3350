#include <iostream>

#include "cli/commands.hpp"

namespace wavepatch::cli {
namespace {

void execute(const Arguments& arguments, MPI_Comm communicator) {
  const bool transfers =
      arguments.command == Command::convert || arguments.command == Command::extract;
  // Rank 0 looks at IN for all: ranks that came to different views of it would wait for each other.
  detail::Bytes seen;
  detail::put(seen, input_format(arguments));
  detail::Ranks::with(communicator, [&](const detail::Ranks& ranks) { ranks.broadcast(seen); });
  const auto input = detail::load<Format>(seen.data());
  check_formats(arguments, input);
  detail::Ranks::with(communicator, [&](const detail::Ranks& ranks) {
    if (transfers) transfer(ranks, arguments, input);
    if (arguments.command == Command::bench) arguments.experiment(ranks, arguments);
    ranks.first_does([&] {
      if (arguments.command == Command::info) info(arguments);
      if (arguments.command == Command::verify) verify(arguments);
      if (!std::cout.flush()) detail::fail(ErrorKind::io, "cannot write to standard output");
    });
  });
}

}  // namespace

int run(int argc, const char* const* argv, MPI_Comm communicator) {
  int rank = 0;
  if (communicator != MPI_COMM_NULL) MPI_Comm_rank(communicator, &rank);
  // Every rank fails alike, so only one has to say so.
  const bool speak = rank == 0;
  try {
    if (const auto arguments = parse_arguments(argc, argv, speak))
      execute(*arguments, communicator);
    std::cout.flush();
    return 0;
  } catch (const UsageError& error) {
    if (speak) std::cerr << detail::concat("wavepatch: ", error.what(), " (see --help)\n");
    return 2;
  } catch (const std::exception& error) {
    if (speak) std::cerr << detail::concat("wavepatch: ", error.what(), '\n');
    return 1;
  }
}

}  // namespace wavepatch::cli
