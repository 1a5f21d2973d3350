#pragma once

#include <atomic>
#include <memory>

#include "wavepatch/writer.hpp"

namespace wavepatch::python {

/// A Writer that Python may close, drop or forget. If its last step fails and no call can raise
/// that, the process exits with a failure status.
class OpenWriter {
 public:
  /// MPI_COMM_NULL stands for one process.
  OpenWriter(MPI_Comm communicator, const std::string& path, const WriteOptions& options);
  ~OpenWriter();
  OpenWriter(const OpenWriter&) = delete;
  OpenWriter& operator=(const OpenWriter&) = delete;

  StepStatistics write(const OutputStep& step);
  void write_async(const OutputStep& step);
  std::optional<StepStatistics> wait();
  [[nodiscard]] std::optional<std::int64_t> last_step() const;
  /// It is not collective, so it throws a failure only in a writer without a communicator.
  void close();

  /// For the interpreter's exit, which does not destroy every object.
  static void finish_all();

 private:
  struct BegunStep {
    std::int64_t number = 0;
    /// Of the step that had this number before, if any.
    std::optional<std::uint64_t> old_token;
    long process = 0;
  };

  [[nodiscard]] Writer& writer() const;
  [[nodiscard]] std::optional<std::uint64_t> committed_token(std::int64_t number) const;
  /// Closes the writer, and throws if a step that was left running has failed.
  void finish();
  void close_unasked() noexcept;

  std::unique_ptr<Writer> writer_;
  std::filesystem::path path_;
  int rank_ = 0;
  bool has_communicator_;
  BegunStep last_begun_;
  /// The caller has not heard how that step went. It is false during calls, so finish_all() keeps
  /// out of the way of daemon threads.
  std::atomic<bool> left_running_ = false;
};

}  // namespace wavepatch::python
