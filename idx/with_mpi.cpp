// All of the IDX writer that calls MPI.
#include "idx/write/window.hpp"
#include "wavepatch/idx_writer.hpp"
#include "writer/mpi/status.hpp"

namespace wavepatch {

IdxWriter::IdxWriter(MPI_Comm communicator, const std::filesystem::path& path, IdxOptions options)
    : IdxWriter(mpi_communicator(communicator), path, std::move(options)) {}

namespace idx {
namespace {

using namespace detail;

/// With one indexed datatype for each parcel.
void put_parcels(const Ranks& ranks, MPI_Win window, std::span<const Parcel> parcels,
                 std::span<const int> targets) {
  Failure failure;
  const int opened = MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
  failure.guard([&] {
    check_mpi(opened);
    for (std::size_t i = 0; i < parcels.size(); ++i) {
      // Ranks start at different aggregators, so that none is everyone's first.
      const std::size_t next = (i + ranks.rank()) % parcels.size();
      const Parcel& parcel = parcels[next];
      if (parcel.bytes == 0) continue;
      MPI_Datatype runs = MPI_DATATYPE_NULL;
      check_mpi(MPI_Type_create_hindexed(static_cast<int>(parcel.offsets.size()),
                                         parcel.lengths.data(), parcel.offsets.data(), MPI_BYTE,
                                         &runs));
      int status = MPI_Type_commit(&runs);
      if (status == MPI_SUCCESS) {
        status = MPI_Put(parcel.samples.data(), static_cast<int>(parcel.bytes), MPI_BYTE,
                         targets[next], 0, 1, runs, window);
      }
      MPI_Type_free(&runs);
      check_mpi(status);
    }
  });
  const int closed = MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
  failure.guard([&] { check_mpi(closed); });
  ranks.agree(failure);
}

}  // namespace

void with_shared_window(const Ranks& ranks, std::int64_t bytes,
                        const std::function<void(const Window&)>& work) {
  MPI_Win handle = MPI_WIN_NULL;
  Window window{
      .deliver = [&](auto parcels, auto targets) { put_parcels(ranks, handle, parcels, targets); }};
  ranks.all_do([&] {
    in_context(
        [&] { return "cannot make the aggregators' windows for one-sided MPI"; },
        [&] {
          check_mpi(MPI_Win_allocate(bytes, 1, MPI_INFO_NULL, mpi_handle(ranks.communicator()),
                                     &window.data, &handle));
          check_mpi(MPI_Win_set_errhandler(handle, MPI_ERRORS_RETURN));
        });
  });
  Failure failure;
  failure.guard([&] { work(window); });
  MPI_Win_free(&handle);
  if (failure.error()) throw Error(*failure.error());
}

}  // namespace idx
}  // namespace wavepatch
