#include <mpi.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>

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

/// Under a launcher, each process that is given one of these works on its own argument.
bool works_alone(std::string_view command) {
  return command == "info" || command == "verify" || command == "repair";
}

}  // namespace
}  // namespace wavepatch::cli

int main(int argc, char** argv) {
  // Passing a limit on file sizes is then an error like a full disk, and is cleaned up after.
  std::signal(SIGXFSZ, SIG_IGN);
  if (!wavepatch::cli::started_by_launcher() ||
      (argc > 1 && wavepatch::cli::works_alone(argv[1]))) {
    return wavepatch::cli::run(argc, argv, MPI_COMM_NULL);
  }
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  const int status = wavepatch::cli::run(argc, argv, MPI_COMM_WORLD);
  MPI_Finalize();
  return status;
}
