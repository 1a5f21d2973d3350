#include "benchmarks/experiments/page_cache.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "wavepatch/mpi.hpp"
#include "wavepatch/support/file.hpp"
#include "writer/mpi/status.hpp"

namespace wavepatch::cli::bench {

using namespace detail;

bool is_first_on_node(const Ranks& ranks) {
  if (ranks.size() == 1) return true;
  MPI_Comm node = MPI_COMM_NULL;
  check_mpi(MPI_Comm_split_type(mpi_handle(ranks.communicator()), MPI_COMM_TYPE_SHARED, 0,
                                MPI_INFO_NULL, &node));
  int rank = 0;
  MPI_Comm_rank(node, &rank);
  MPI_Comm_free(&node);
  return rank == 0;
}

void drop_from_cache(const fs::path& folder) {
#ifndef POSIX_FADV_DONTNEED
  reject("this system cannot drop ", quote(folder.string()), " from its cache; give --cold off");
#else
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (!entry.is_regular_file()) continue;
    const int descriptor = ::open(entry.path().c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) check({errno, std::generic_category()}, "open", entry.path());
    const int status = ::posix_fadvise(descriptor, 0, 0, POSIX_FADV_DONTNEED);
    ::close(descriptor);
    check({status, std::generic_category()}, "drop the cached pages of", entry.path());
  }
#endif
}

}  // namespace wavepatch::cli::bench
