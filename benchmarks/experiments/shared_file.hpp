#pragma once

#include <filesystem>
#include <functional>

#include "wavepatch/mpi.hpp"
#include "wavepatch/support/ranks.hpp"

namespace wavepatch::cli::bench {

/// The communicator of the ranks. Throws if the program was started without MPI.
MPI_Comm communicator_for_mpi_io(const detail::Ranks& ranks);

/// Creates a file with MPI-IO on `group`, which is all of `ranks` or one of their parts, has
/// `write` make its collective calls, and closes it. `write` returns an MPI status. Collective over
/// `ranks`.
void write_shared_file(const detail::Ranks& ranks, MPI_Comm group,
                       const std::filesystem::path& path, bool sync,
                       const std::function<int(MPI_File)>& write);

}  // namespace wavepatch::cli::bench
