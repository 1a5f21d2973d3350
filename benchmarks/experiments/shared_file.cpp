#include "benchmarks/experiments/shared_file.hpp"

#include "wavepatch/mpi.hpp"
#include "wavepatch/support/file.hpp"
#include "writer/mpi/status.hpp"

namespace wavepatch::cli::bench {

using namespace detail;

MPI_Comm communicator_for_mpi_io(const Ranks& ranks) {
  if (!mpi_is_running()) reject("this experiment uses MPI-IO, so start it with mpiexec");
  return ranks.size() > 1 ? mpi_handle(ranks.communicator()) : MPI_COMM_SELF;
}

void write_shared_file(const Ranks& ranks, MPI_Comm group, const fs::path& path, bool sync,
                       const std::function<int(MPI_File)>& write) {
  // MPI-IO takes what is before a colon in a path for the name of a driver, so it gets no path.
  fs::path before;
  ranks.all_do([&] {
    before = fs::current_path();
    fs::current_path(path.parent_path());
  });
  int status = MPI_SUCCESS;
  const auto note = [&](int outcome) { status = status == MPI_SUCCESS ? outcome : status; };
  MPI_File file = MPI_FILE_NULL;
  note(MPI_File_open(group, path.filename().c_str(), MPI_MODE_CREATE | MPI_MODE_WRONLY,
                     MPI_INFO_NULL, &file));
  if (status == MPI_SUCCESS) {
    note(write(file));
    if (sync) note(MPI_File_sync(file));
    note(MPI_File_close(&file));
  }
  ranks.all_do([&] {
    fs::current_path(before);
    in_context([&] { return concat("cannot write ", quote(path.string())); },
               [&] { check_mpi(status); });
  });
}

}  // namespace wavepatch::cli::bench
