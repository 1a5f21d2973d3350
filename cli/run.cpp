#include <iostream>
#include <optional>

#include "cli/commands.hpp"
#include "cli/same_command.hpp"
#include "cli/signal_watch.hpp"
#include "reader/location.hpp"

namespace wavepatch::cli {
namespace {

void execute(const Arguments& arguments, MPI_Comm communicator) {
  const bool transfers =
      arguments.command == Command::convert || arguments.command == Command::extract;
  if (transfers) require_same_files(communicator, arguments);
  std::optional<SignalWatch> signal_watch;
  if (transfers || arguments.command == Command::bench) signal_watch.emplace();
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
      if (arguments.command == Command::repair) repair(arguments);
      if (!std::cout.flush()) detail::fail(ErrorKind::io, "cannot write to standard output");
    });
  });
}

/// A usage error may repeat any word, and a URL may hold a password or a signature.
std::string without_secrets(std::string message, std::span<const char* const> words) {
  for (const std::string_view word : words) {
    const std::size_t scheme = detail::lower_case(word).find("http");
    if (scheme == std::string::npos || word.find(":/", scheme) > scheme + 5) continue;
    const std::size_t start = word.find_first_not_of(":/", word.find(":/", scheme));
    const std::string_view rest = word.substr(std::min(start, word.size()));
    // A password may hold a slash that was not encoded.
    const std::size_t end = rest.find(':') < rest.find('/') ? rest.size() : rest.find('/');
    const std::size_t login = rest.substr(0, end).rfind('@');
    for (const std::string_view secret :
         {rest.substr(0, login + 1), rest.substr(std::min(rest.find('?'), rest.size()))}) {
      while (secret.size() > 1 && message.find(secret) != std::string::npos) {
        message.erase(message.find(secret), secret.size());
      }
    }
  }
  return message;
}

}  // namespace

int run(int argc, const char* const* argv, MPI_Comm communicator) {
  int rank = 0;
  if (communicator != MPI_COMM_NULL) MPI_Comm_rank(communicator, &rank);
  // Every rank fails alike, so only one has to say so.
  const bool speak = rank == 0;
  const auto say = [&](const std::string& message) {
    if (speak) std::cerr << "wavepatch: " + without_secrets(message, {argv, argv + argc}) + '\n';
  };
  try {
    require_same_words(communicator, std::span(argv, argc).subspan(std::min(argc, 1)));
    if (const auto arguments = parse_arguments(argc, argv, speak))
      execute(*arguments, communicator);
    std::cout.flush();
    return 0;
  } catch (const UsageError& error) {
    say(detail::concat(error.what(), " (see --help)"));
    return 2;
  } catch (const std::exception& error) {
    say(error.what());
    return 1;
  }
}

}  // namespace wavepatch::cli
