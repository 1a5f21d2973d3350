#include "bindings/python/open_writer.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <set>
#include <utility>

#include "writer/commit/committed.hpp"
#include "writer/ranks.hpp"

namespace wavepatch::python {
namespace {

using namespace detail;

std::mutex open_writers_mutex;
std::set<OpenWriter*> open_writers;
/// A forked child does not inherit the failure.
std::atomic<long> failed_process = 0;

/// The status is changed after the interpreter and MPI have ended.
void fail_at_exit(const char* cause) {
  std::ignore = std::fprintf(stderr, "wavepatch: the last asynchronous step failed: %s\n", cause);
  if (failed_process.exchange(::getpid()) != 0) return;
#ifdef __GLIBC__
  // glibc goes on with the other handlers after a second exit().
  const auto handler = [](int status, void* /*argument*/) {
    if (status == 0 && failed_process == ::getpid()) std::exit(EXIT_FAILURE);
  };
  ::on_exit(handler, nullptr);
#else
  std::atexit([] {
    std::fflush(nullptr);
    if (failed_process == ::getpid()) std::_Exit(EXIT_FAILURE);
  });
#endif
}

}  // namespace

OpenWriter::OpenWriter(MPI_Comm communicator, const std::string& path, const WriteOptions& options)
    : writer_(communicator == MPI_COMM_NULL
                  ? std::make_unique<Writer>(path, options)
                  : std::make_unique<Writer>(communicator, path, options)),
      path_(std::filesystem::absolute(path)),
      has_communicator_(communicator != MPI_COMM_NULL) {
  if (has_communicator_) check_mpi(MPI_Comm_rank(communicator, &rank_));
  const std::lock_guard lock(open_writers_mutex);
  open_writers.insert(this);
}

OpenWriter::~OpenWriter() {
  {
    const std::lock_guard lock(open_writers_mutex);
    open_writers.erase(this);
  }
  close_unasked();
}

void OpenWriter::finish_all() {
  const std::lock_guard lock(open_writers_mutex);
  for (OpenWriter* open : open_writers) {
    if (open->left_running_) open->close_unasked();
  }
}

Writer& OpenWriter::writer() const {
  if (!writer_) reject("the writer is closed");
  return *writer_;
}

std::optional<std::int64_t> OpenWriter::last_step() const {
  return writer().last_step();
}

StepStatistics OpenWriter::write(const OutputStep& step) {
  left_running_ = false;
  return writer().write(step);
}

void OpenWriter::write_async(const OutputStep& step) {
  left_running_ = false;
  std::optional<std::uint64_t> old_token;
  if (has_communicator_ && step.step <= last_step().value_or(step.step)) {
    writer().wait();
    if (rank_ == 0) old_token = committed_token(step.step);
  }
  writer().write_async(step);
  last_begun_ = {step.step, old_token, ::getpid()};
  left_running_ = true;
}

std::optional<StepStatistics> OpenWriter::wait() {
  left_running_ = false;
  return writer().wait();
}

void OpenWriter::close() {
  if (has_communicator_) return close_unasked();
  finish();
}

void OpenWriter::finish() {
  const bool unheard = left_running_.exchange(false);
  if (unheard && last_begun_.process != ::getpid()) {
    std::ignore = writer_.release();  // A forked child has no thread to wait for.
    return;
  }
  std::unique_ptr<Writer> closing = std::move(writer_);
  if (!unheard) return;
  if (!has_communicator_) {
    closing->wait();
    return;
  }
  // Other ranks may never get here, so they cannot be asked. But rank 0's thread ends only when it
  // has committed the step or given up, and the dataset shows which.
  closing.reset();
  if (rank_ != 0) return;
  const std::optional<std::uint64_t> token = committed_token(last_begun_.number);
  if (!token || token == last_begun_.old_token) {
    fail(ErrorKind::io, "step ", last_begun_.number, " was not written");
  }
}

void OpenWriter::close_unasked() noexcept {
  try {
    finish();
  } catch (const std::exception& error) {
    fail_at_exit(error.what());
  }
}

std::optional<std::uint64_t> OpenWriter::committed_token(std::int64_t number) const {
  std::optional<std::uint64_t> token;
  // A dataset that cannot be read has no such step.
  Failure().guard([&] {
    for (const StepRecord& record : Committed(path_).all()) {
      if (record.step == number) token = record.token;
    }
  });
  return token;
}

}  // namespace wavepatch::python
