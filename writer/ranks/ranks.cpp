#include "writer/ranks/ranks.hpp"

#include <array>
#include <climits>
#include <exception>
#include <numeric>

namespace wavepatch::detail {
namespace {

constexpr int kFoldTag = 1;

int as_count(std::uint64_t size) {
  if (size > INT_MAX) fail(ErrorKind::unsupported, "the ranks' descriptions pass 2 GiB in all");
  return static_cast<int>(size);
}

}  // namespace

bool mpi_is_running() {
  int initialised = 0;
  int finalised = 0;
  MPI_Initialized(&initialised);
  MPI_Finalized(&finalised);
  return initialised != 0 && finalised == 0;
}

void check_mpi(int status) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  fail(ErrorKind::io, "MPI failed: ", text.data());
}

void Failure::guard(const std::function<void()>& work) {
  if (error_) return;
  try {
    work();
  } catch (const Error& error) {
    error_ = error;
  } catch (const std::bad_alloc&) {
    error_.emplace(ErrorKind::out_of_memory, "out of memory");
  } catch (const std::exception& error) {
    error_.emplace(ErrorKind::io, error.what());
  } catch (...) {
    error_.emplace(ErrorKind::io, "a callback threw an exception of unknown type");
  }
}

void Ranks::with(MPI_Comm communicator, const std::function<void(const Ranks&)>& work) {
  Ranks ranks;
  if (communicator != MPI_COMM_NULL) {
    if (!mpi_is_running())
      reject("a communicator can be used only between MPI_Init and MPI_Finalize");
    check_mpi(MPI_Comm_size(communicator, &ranks.size_));
    check_mpi(MPI_Comm_rank(communicator, &ranks.rank_));
  }
  ranks.communicator_ = communicator;
  ranks = ranks.duplicate();
  Failure failure;
  const auto with_ranks = [&] { work(ranks); };
  failure.guard([&] { ranks.together(with_ranks); });
  ranks.release();
  if (failure.error()) throw Error(*failure.error());
}

Ranks Ranks::duplicate() const {
  Ranks copy = *this;
  copy.communicator_ = MPI_COMM_NULL;
  if (size_ == 1) return copy;
  check_mpi(MPI_Comm_dup(communicator_, &copy.communicator_));
  check_mpi(MPI_Comm_set_errhandler(copy.communicator_, MPI_ERRORS_RETURN));
  return copy;
}

void Ranks::release() {
  if (communicator_ != MPI_COMM_NULL) MPI_Comm_free(&communicator_);
}

bool Ranks::compare_notes(std::optional<Error>& error, bool leaving) const {
  if (size_ == 1) return leaving;
  // The lowest rank that failed, whether all did, and whether all are leaving.
  std::array<int, 3> outcome{error ? rank_ : size_, error ? 1 : 0, leaving ? 1 : 0};
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, outcome.data(), 3, MPI_INT, MPI_MIN, communicator_));
  const auto [first, all_failed, all_leaving] = outcome;
  if (first == size_) return all_leaving != 0;
  std::string report;
  if (rank_ == first) report = concat(static_cast<char>(error->kind()), error->what());
  int size = as_count(report.size());
  check_mpi(MPI_Bcast(&size, 1, MPI_INT, first, communicator_));
  report.resize(size);
  check_mpi(MPI_Bcast(report.data(), size, MPI_BYTE, first, communicator_));
  const bool worth_naming =
      first > 0 && all_failed == 0 && report.find(concat("rank ", first, ':')) == std::string::npos;
  error.emplace(static_cast<ErrorKind>(report[0]),
                concat(worth_naming ? concat("rank ", first, ": ") : "", report.substr(1)));
  return all_leaving != 0;
}

void Ranks::agree(const Failure& failure) const {
  std::optional<Error> error = failure.error();
  compare_notes(error, false);
  if (error) throw Error(*error);
}

void Ranks::together(const std::function<void()>& work) const {
  Failure failure;
  failure.guard(work);
  std::optional<Error> error = failure.error();
  // A rank that failed alone meets the others at their next call, and again when they get here.
  while (!compare_notes(error, true) && error) continue;
  if (error) throw Error(*error);
}

void Ranks::all_do(const std::function<void()>& work) const {
  Failure failure;
  failure.guard(work);
  agree(failure);
}

void Ranks::first_does(const std::function<void()>& work) const {
  all_do([&] {
    if (rank_ == 0) work();
  });
}

void Ranks::sum(std::span<std::uint64_t> values) const {
  if (size_ == 1 || values.empty()) return;
  agree({});
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, values.data(), as_count(values.size()), MPI_UINT64_T,
                          MPI_SUM, communicator_));
}

void Ranks::max(std::span<double> values) const {
  if (size_ == 1 || values.empty()) return;
  agree({});
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, values.data(), as_count(values.size()), MPI_DOUBLE, MPI_MAX,
                          communicator_));
}

void Ranks::broadcast(Bytes& bytes, int root) const {
  if (size_ == 1) return;
  agree({});
  std::uint64_t size = bytes.size();
  check_mpi(MPI_Bcast(&size, 1, MPI_UINT64_T, root, communicator_));
  all_do([&] { bytes.resize(as_count(size)); });
  check_mpi(MPI_Bcast(bytes.data(), as_count(size), MPI_BYTE, root, communicator_));
}

void Ranks::broadcast(std::string& text, int root) const {
  Bytes bytes;
  put_bytes(bytes, bytes_of(text));
  broadcast(bytes, root);
  text = text_of(bytes);
}

Bytes Ranks::concatenate(ByteSpan mine, bool on_all) const {
  if (size_ == 1) return {mine.begin(), mine.end()};
  std::vector<std::uint64_t> sizes(size_);
  const std::uint64_t size = mine.size();
  agree({});
  check_mpi(MPI_Allgather(&size, 1, MPI_UINT64_T, sizes.data(), 1, MPI_UINT64_T, communicator_));
  std::vector<int> counts;
  std::vector<int> offsets(size_);
  Bytes all;
  all_do([&] {
    const int total = as_count(std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0}));
    if (on_all || rank_ == 0) all.resize(total);
    counts.assign(sizes.begin(), sizes.end());
    std::exclusive_scan(counts.begin(), counts.end(), offsets.begin(), 0);
  });
  check_mpi(on_all ? MPI_Allgatherv(mine.data(), counts[rank_], MPI_BYTE, all.data(), counts.data(),
                                    offsets.data(), MPI_BYTE, communicator_)
                   : MPI_Gatherv(mine.data(), counts[rank_], MPI_BYTE, all.data(), counts.data(),
                                 offsets.data(), MPI_BYTE, 0, communicator_));
  return all;
}

Bytes Ranks::fold(Bytes mine, const std::function<Bytes(ByteSpan, ByteSpan)>& merge) const {
  agree({});
  Failure failure;
  for (std::int64_t distance = 1; distance < size_; distance *= 2) {
    if ((rank_ & distance) != 0) {
      check_mpi(MPI_Send(mine.data(), as_count(mine.size()), MPI_BYTE,
                         static_cast<int>(rank_ - distance), kFoldTag, communicator_));
      break;
    }
    if (rank_ + distance >= size_) continue;
    const auto partner = static_cast<int>(rank_ + distance);
    MPI_Status status;
    int size = 0;
    check_mpi(MPI_Probe(partner, kFoldTag, communicator_, &status));
    check_mpi(MPI_Get_count(&status, MPI_BYTE, &size));
    // A message for which there is no room is cut off, so that its sender can go on.
    Bytes theirs;
    failure.guard([&] { theirs.resize(size); });
    const int received = MPI_Recv(theirs.data(), as_count(theirs.size()), MPI_BYTE, partner,
                                  kFoldTag, communicator_, &status);
    failure.guard([&] {
      check_mpi(received);
      if (theirs != mine) mine = merge(mine, theirs);
    });
  }
  agree(failure);
  broadcast(mine);
  return mine;
}

}  // namespace wavepatch::detail
