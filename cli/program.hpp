#pragma once

#include <functional>

#include "wavepatch/communicator.hpp"
#include "wavepatch/convert/console.hpp"

// How the programs `wavepatch` and `wavepatch-bench` start and end.
namespace wavepatch::cli {

/// Runs `work` on MPI_COMM_WORLD if a launcher has started this process, and otherwise alone,
/// without MPI. Returns the exit status that `work` returns.
int with_mpi_if_launched(int& argc, char**& argv,
                         const std::function<int(const CommunicatorPtr&)>& work);

/// Replaces this process with the program of the experiments, which lies beside this one.
[[noreturn]] void start_bench(char** argv);

/// Runs `work`, unless the ranks' command lines differ, and returns the exit status. Rank 0 prints
/// any error, and is the only one for which `speak` is set. Collective.
int exit_status_of(int argc, const char* const* argv, const CommunicatorPtr& communicator,
                   const std::function<void(bool speak)>& work);

using convert::flush_output;

}  // namespace wavepatch::cli
