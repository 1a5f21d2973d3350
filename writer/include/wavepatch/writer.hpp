#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

#include "wavepatch/communicator.hpp"
#include "wavepatch/error.hpp"
#include "wavepatch/output_step.hpp"

#ifndef WAVEPATCH_WITHOUT_MPI
#include "wavepatch/mpi.hpp"
#endif

namespace wavepatch {

namespace detail {
class WritePipeline;
}

/// The same on every rank.
struct StepStatistics {
  /// Each is the slowest rank's.
  struct Seconds {
    double plan = 0;
    double distribute = 0;
    double encode = 0;
    double aggregate = 0;
    double commit = 0;
    double total = 0;
  };

  /// As a reader will see it, with absolute tolerances and ranges.
  StepInfo info;
  std::uint64_t raw_bytes = 0;
  /// Data, indexes and metadata.
  std::uint64_t stored_bytes = 0;
  std::uint64_t largest_file_bytes = 0;
  /// Samples that went to another rank to be encoded.
  std::uint64_t moved_bytes = 0;
  /// Every field had a decomposition that the previous step had too.
  bool plan_reused = false;
  Seconds seconds;

  [[nodiscard]] double ratio() const {
    return static_cast<double>(raw_bytes) / static_cast<double>(stored_bytes);
  }
};

/// Writes steps to a dataset. The constructor, write(), write_async() and wait() are collective,
/// and throw the same Error on every rank or on none. The destructor is not collective.
class Writer {
 public:
#ifndef WAVEPATCH_WITHOUT_MPI
  /// `communicator` must be valid during each call. No message is sent on it.
  Writer(MPI_Comm communicator, const std::filesystem::path& path, WriteOptions options = {});
#endif
  Writer(const CommunicatorPtr& communicator, const std::filesystem::path& path,
         WriteOptions options = {});
  /// For one process. MPI need not be initialised.
  explicit Writer(const std::filesystem::path& path, WriteOptions options = {});
  ~Writer();
  Writer(Writer&& other) noexcept;
  Writer& operator=(Writer&& other) noexcept;

  /// On return the step is committed and the arrays are free. After an Error the writer can go on,
  /// and the dataset is as it was, unless the message and last_step() say that the step is
  /// committed.
  StepStatistics write(const OutputStep& step);

  /// Like write(), for more of the step that this writer wrote last, with the same number and time.
  /// Fields join the grid that has their geometry. Another grid, or a table with other
  /// fields, gets a number after a name that is taken. What the step already has may be given again
  /// with the same values. The step is stored again, but not compressed again. It is refused in a
  /// series.
  StepStatistics add_to_last_step(const OutputStep& step);

  /// On return the arrays are free, and a thread goes on to commit the step. It first waits for
  /// the previous step, as write() does; if that failed, it throws that Error and writes nothing.
  void write_async(const OutputStep& step);
  /// Waits until the step that is under way, if any, is committed, or throws why it was not. The
  /// destructor waits too. It cannot throw, so it prints a failure to standard error, and makes the
  /// process end with a failure status.
  std::optional<StepStatistics> wait();

  /// Holds back the steps that follow, whose numbers must rise. Until commit_series() the dataset
  /// stays as it is, and so it does if the writer is destroyed or killed first. Collective.
  void begin_series();
  /// Commits the steps of the series all at once, and only then overwrites, replaces or rewinds.
  /// After an Error of the commit the series is gone, unless the message says otherwise.
  /// Collective.
  void commit_series();
  /// Deletes the steps of the series, if there is one, and the writer can go on. Collective.
  void abandon_series();

  /// The highest step number in the dataset, counting one that is under way, but not
  /// those that are about to be overwritten.
  [[nodiscard]] std::optional<std::int64_t> last_step() const;

 private:
  std::unique_ptr<detail::WritePipeline> pipeline_;
};

}  // namespace wavepatch
