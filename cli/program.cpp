#include "cli/program.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>

#include "cli/same_command.hpp"
#include "reader/sources/location.hpp"

namespace wavepatch::cli {
namespace {

/// MPI_Init takes a good part of a second, and fails on some login nodes, so a process that was
/// started alone goes without.
bool started_by_launcher() {
  constexpr std::array kVariables{
      "OMPI_COMM_WORLD_SIZE", "PMI_RANK",           "PMI_ID", "PMIX_RANK", "PALS_RANKID",
      "ALPS_APP_PE",          "MV2_COMM_WORLD_SIZE"};
  // NOLINTBEGIN(concurrency-mt-unsafe): no other thread exists yet.
  const char* slurm_tasks = std::getenv("SLURM_STEP_NUM_TASKS");
  return (slurm_tasks != nullptr && std::string_view(slurm_tasks) != "1") ||
         std::any_of(kVariables.begin(), kVariables.end(),
                     [](const char* name) { return std::getenv(name) != nullptr; });
  // NOLINTEND(concurrency-mt-unsafe)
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

int with_mpi_if_launched(int& argc, char**& argv, const std::function<int(MPI_Comm)>& work) {
  if (!started_by_launcher()) return work(MPI_COMM_NULL);
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  const int status = work(MPI_COMM_WORLD);
  MPI_Finalize();
  return status;
}

int exit_status_of(int argc, const char* const* argv, MPI_Comm communicator,
                   const std::function<void(bool speak)>& work) {
  int rank = 0;
  if (communicator != MPI_COMM_NULL) MPI_Comm_rank(communicator, &rank);
  // Every rank fails alike, so only one has to say so.
  const bool speak = rank == 0;
  const auto say = [&](const std::string& message) {
    if (speak) std::cerr << "wavepatch: " + without_secrets(message, {argv, argv + argc}) + '\n';
  };
  try {
    require_same_words(communicator, std::span(argv, argc).subspan(std::min(argc, 1)));
    work(speak);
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

void flush_output() {
  if (!std::cout.flush()) detail::fail(ErrorKind::io, "cannot write to standard output");
}

}  // namespace wavepatch::cli
