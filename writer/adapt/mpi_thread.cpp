#include "writer/adapt/mpi_thread.hpp"

#include "writer/ranks/ranks.hpp"

namespace wavepatch::adapt {

using namespace detail;

/// Any thread may make these queries. MPI_THREAD_SERIALIZED is not enough, since nothing here can
/// keep the main thread out of MPI.
void require_thread_may_call_mpi() {
  if (!mpi_is_running()) return;
  int level = MPI_THREAD_SINGLE;
  int is_main = 0;
  check_mpi(MPI_Query_thread(&level));
  check_mpi(MPI_Is_thread_main(&is_main));
  if (is_main != 0 || level == MPI_THREAD_MULTIPLE) return;
  fail(ErrorKind::unsupported,
       "the call comes from a thread that may not use MPI, as in libcatalyst's asynchronous mode; "
       "start MPI with MPI_THREAD_MULTIPLE, or call from the main thread and turn on wavepatch's "
       "own async");
}

}  // namespace wavepatch::adapt
