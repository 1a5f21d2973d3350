#include <mpi.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <iostream>

#include "cli/commands.hpp"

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

void execute(const Arguments& arguments, MPI_Comm communicator) {
  const bool transfers =
      arguments.command == Command::convert || arguments.command == Command::extract;
  if (transfers) check_formats(arguments);
  detail::Ranks::with(communicator, [&](const detail::Ranks& ranks) {
    if (transfers) transfer(ranks, arguments);
    ranks.first_does([&] {
      if (arguments.command == Command::info) info(arguments);
      if (arguments.command == Command::verify) verify(arguments);
      if (!std::cout.flush()) detail::fail(ErrorKind::io, "cannot write to standard output");
    });
  });
}

/// Every rank fails alike, so only one has to `speak`.
int run(int argc, char** argv, MPI_Comm communicator, bool speak) {
  try {
    if (const auto arguments = parse_arguments(argc, argv, speak))
      execute(*arguments, communicator);
    return 0;
  } catch (const UsageError& error) {
    if (speak) std::cerr << detail::concat("wavepatch: ", error.what(), " (see --help)\n");
    return 2;
  } catch (const std::exception& error) {
    if (speak) std::cerr << detail::concat("wavepatch: ", error.what(), '\n');
    return 1;
  }
}

}  // namespace
}  // namespace wavepatch::cli

int main(int argc, char** argv) {
  // Passing a limit on file sizes is then an error like a full disk, and is cleaned up after.
  std::signal(SIGXFSZ, SIG_IGN);
  if (!wavepatch::cli::started_by_launcher())
    return wavepatch::cli::run(argc, argv, MPI_COMM_NULL, true);
  int provided = 0;
  int rank = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const int status = wavepatch::cli::run(argc, argv, MPI_COMM_WORLD, rank == 0);
  MPI_Finalize();
  return status;
}
