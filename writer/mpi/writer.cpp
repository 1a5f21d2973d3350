#include "wavepatch/writer.hpp"

namespace wavepatch {

Writer::Writer(MPI_Comm communicator, const std::filesystem::path& path, WriteOptions options)
    : Writer(mpi_communicator(communicator), path, std::move(options)) {}

}  // namespace wavepatch
