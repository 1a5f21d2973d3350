#include <cstdlib>

#include "cli/program.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::cli {
namespace {

/// How many processes a launcher has started with this one.
int launched_processes() {
  for (const char* name :
       {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread exists yet.
    const char* count = std::getenv(name);
    if (count != nullptr) return detail::parse_number<int>(count).value_or(1);
  }
  return 1;
}

}  // namespace

int with_mpi_if_launched(int& argc, char**& argv,
                         const std::function<int(const CommunicatorPtr&)>& work) {
  const int processes = launched_processes();
  if (processes <= 1) return work(nullptr);
  return exit_status_of(argc, argv, nullptr, [&](bool /*speak*/) {
    detail::fail(ErrorKind::unsupported, "this wavepatch was built without MPI, so each of the ",
                 processes,
                 " processes would write all the output; start it without the launcher, "
                 "or build it from source with your MPI");
  });
}

void start_bench(char** /*argv*/) {
  detail::fail(ErrorKind::unsupported, "bench needs MPI, which this wavepatch was built without");
}

}  // namespace wavepatch::cli
