#include "idx/write/window.hpp"
#include "writer/mpi/status.hpp"

namespace wavepatch::idx {

using namespace detail;

void Window::with(const Ranks& ranks, std::int64_t bytes,
                  const std::function<void(Window&)>& work) {
  Window window(ranks);
  if (ranks.size() == 1) {
    Buffer buffer;
    window.data_ = buffer.reserve(bytes);
    return work(window);
  }
  ranks.all_do([&] {
    in_context(
        [&] { return "cannot make the aggregators' windows for one-sided MPI"; },
        [&] {
          check_mpi(MPI_Win_allocate(bytes, 1, MPI_INFO_NULL, mpi_handle(ranks.communicator()),
                                     &window.data_, &window.window_));
          check_mpi(MPI_Win_set_errhandler(window.window_, MPI_ERRORS_RETURN));
        });
  });
  Failure failure;
  failure.guard([&] { work(window); });
  MPI_Win_free(&window.window_);
  if (failure.error()) throw Error(*failure.error());
}

void Window::deliver(std::span<const Parcel> parcels, std::span<const int> targets) const {
  if (ranks_.size() == 1) return;
  Failure failure;
  const int opened = MPI_Win_fence(MPI_MODE_NOPRECEDE, window_);
  failure.guard([&] {
    check_mpi(opened);
    for (std::size_t i = 0; i < parcels.size(); ++i) {
      // Ranks start at different aggregators, so that none is everyone's first.
      const std::size_t next = (i + ranks_.rank()) % parcels.size();
      const Parcel& parcel = parcels[next];
      if (parcel.bytes == 0) continue;
      MPI_Datatype runs = MPI_DATATYPE_NULL;
      check_mpi(MPI_Type_create_hindexed(static_cast<int>(parcel.offsets.size()),
                                         parcel.lengths.data(), parcel.offsets.data(), MPI_BYTE,
                                         &runs));
      int status = MPI_Type_commit(&runs);
      if (status == MPI_SUCCESS) {
        status = MPI_Put(parcel.samples.data(), static_cast<int>(parcel.bytes), MPI_BYTE,
                         targets[next], 0, 1, runs, window_);
      }
      MPI_Type_free(&runs);
      check_mpi(status);
    }
  });
  const int closed = MPI_Win_fence(MPI_MODE_NOSUCCEED, window_);
  failure.guard([&] { check_mpi(closed); });
  ranks_.agree(failure);
}

}  // namespace wavepatch::idx
