#pragma once

namespace wavepatch::adapt {

/// Throws if MPI is running and this thread may not call it. It does not communicate.
void require_thread_may_call_mpi();

}  // namespace wavepatch::adapt
