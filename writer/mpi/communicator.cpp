#include <optional>
#include "wavepatch/mpi.hpp"
#include "writer/mpi/finalize_hook.hpp"
#include "writer/mpi/status.hpp"
#include "writer/mpi/transfers.hpp"

namespace wavepatch {

using namespace detail;

namespace {

template <class T>
int count_of(std::span<T> values) {
  return static_cast<int>(values.size());
}

class MpiCommunicator final : public Communicator {
 public:
  explicit MpiCommunicator(MPI_Comm handle) : handle_(handle) {}
  ~MpiCommunicator() override {
    if (is_duplicate_ && mpi_is_running()) MPI_Comm_free(&handle_);
  }
  MpiCommunicator(const MpiCommunicator&) = delete;
  MpiCommunicator& operator=(const MpiCommunicator&) = delete;

  [[nodiscard]] MPI_Comm handle() const { return handle_; }
  [[nodiscard]] int rank() const override { return ask(MPI_Comm_rank); }
  [[nodiscard]] int size() const override { return ask(MPI_Comm_size); }

  [[nodiscard]] bool allows_threads() const override {
    int level = MPI_THREAD_SINGLE;
    check_mpi(MPI_Query_thread(&level));
    return level == MPI_THREAD_MULTIPLE;
  }

  [[nodiscard]] std::shared_ptr<void> before_shutdown(std::function<void()> action) const override {
    return std::make_shared<FinalizeHook>(std::move(action));
  }

  [[nodiscard]] CommunicatorPtr duplicate() const override {
    const auto copy = std::make_shared<MpiCommunicator>(MPI_COMM_NULL);
    check_mpi(MPI_Comm_dup(handle_, &copy->handle_));
    copy->is_duplicate_ = true;
    check_mpi(MPI_Comm_set_errhandler(copy->handle_, MPI_ERRORS_RETURN));
    return copy;
  }

  void sum(std::span<std::uint64_t> values) const override {
    check_mpi(MPI_Allreduce(MPI_IN_PLACE, values.data(), count_of(values), MPI_UINT64_T, MPI_SUM,
                            handle_));
  }

  void max(std::span<double> values) const override {
    check_mpi(
        MPI_Allreduce(MPI_IN_PLACE, values.data(), count_of(values), MPI_DOUBLE, MPI_MAX, handle_));
  }

  void broadcast(std::span<std::byte> bytes, int root) const override {
    check_mpi(MPI_Bcast(bytes.data(), count_of(bytes), MPI_BYTE, root, handle_));
  }

  void all_to_all(std::span<std::uint64_t> values) const override {
    check_mpi(MPI_Alltoall(MPI_IN_PLACE, 1, MPI_UINT64_T, values.data(), 1, MPI_UINT64_T, handle_));
  }

  void gather(std::span<const std::byte> mine, std::span<const int> sizes,
              std::span<const int> offsets, std::span<std::byte> all, bool on_all) const override {
    check_mpi(on_all ? MPI_Allgatherv(mine.data(), count_of(mine), MPI_BYTE, all.data(),
                                      sizes.data(), offsets.data(), MPI_BYTE, handle_)
                     : MPI_Gatherv(mine.data(), count_of(mine), MPI_BYTE, all.data(), sizes.data(),
                                   offsets.data(), MPI_BYTE, 0, handle_));
  }

  [[nodiscard]] std::unique_ptr<Transfers> transfers() const override {
    return start_transfers(handle_);
  }

  void send(std::span<const std::byte> bytes, int to) const override {
    check_mpi(MPI_Send(bytes.data(), count_of(bytes), MPI_BYTE, to, kMessageTag, handle_));
  }

  [[nodiscard]] std::size_t next_size(int from) const override {
    MPI_Status status;
    int size = 0;
    check_mpi(MPI_Probe(from, kMessageTag, handle_, &status));
    check_mpi(MPI_Get_count(&status, MPI_BYTE, &size));
    return size;
  }

  int receive(std::span<std::byte> room, int from) const override {
    MPI_Status status;
    check_mpi(MPI_Recv(room.data(), count_of(room), MPI_BYTE,
                       from == kAnyRank ? MPI_ANY_SOURCE : from, kMessageTag, handle_, &status));
    return status.MPI_SOURCE;
  }

 private:
  /// Every call of the writer starts here, so this is where a stopped MPI is noticed.
  int ask(int (*query)(MPI_Comm, int*)) const {
    if (!mpi_is_running()) {
      reject("a communicator can be used only between MPI_Init and MPI_Finalize");
    }
    int answer = 0;
    check_mpi(query(handle_, &answer));
    return answer;
  }

  MPI_Comm handle_;
  bool is_duplicate_ = false;
};

}  // namespace

CommunicatorPtr mpi_communicator(MPI_Comm handle) {
  if (handle == MPI_COMM_NULL) reject("the communicator is MPI_COMM_NULL");
  return std::make_shared<MpiCommunicator>(handle);
}

MPI_Comm mpi_handle(const CommunicatorPtr& communicator) {
  if (!communicator) return MPI_COMM_NULL;
  const auto* mpi = dynamic_cast<const MpiCommunicator*>(communicator.get());
  if (mpi == nullptr) fail(ErrorKind::unsupported, "this needs a communicator of MPI");
  return mpi->handle();
}

bool mpi_is_running() {
  int initialised = 0;
  int finalised = 0;
  MPI_Initialized(&initialised);
  MPI_Finalized(&finalised);
  return initialised != 0 && finalised == 0;
}

void at_mpi_finalize(std::function<void()> action) {
  if (!mpi_is_running()) return;
  // The hook owns itself, until it has run its action and dropped it.
  const auto hook = std::make_shared<std::optional<FinalizeHook>>();
  hook->emplace([hook, action = std::move(action)] { action(); });
}

/// MPI_THREAD_SERIALIZED is not enough, since nothing here can keep the main thread out of MPI.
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

}  // namespace wavepatch
