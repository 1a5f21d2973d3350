#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "cli/program.hpp"
#include "wavepatch/mpi.hpp"
#include "wavepatch/support/path.hpp"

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

}  // namespace

int with_mpi_if_launched(int& argc, char**& argv,
                         const std::function<int(const CommunicatorPtr&)>& work) {
  if (!started_by_launcher()) return work(nullptr);
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  const int status = work(mpi_communicator(MPI_COMM_WORLD));
  MPI_Finalize();
  return status;
}

void start_bench(char** argv) {
  const auto program =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("wavepatch-bench");
  execv(program.c_str(), argv);
  const std::string cause = std::generic_category().message(errno);
  detail::fail(ErrorKind::io, "cannot start ", detail::quote_path(program), ": ", cause);
}

}  // namespace wavepatch::cli
