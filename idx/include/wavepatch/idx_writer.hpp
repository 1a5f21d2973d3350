#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "wavepatch/communicator.hpp"
#include "wavepatch/error.hpp"
#include "wavepatch/output_step.hpp"

#ifndef WAVEPATCH_WITHOUT_MPI
#include "wavepatch/mpi.hpp"
#endif

namespace wavepatch {

namespace detail {
struct IdxWriterState;
}

enum class IdxCompression { raw, zip };

/// The same on every rank, except for `threads` and `progress`.
struct IdxOptions {
  Mode mode = Mode::create;
  /// `refuse` or `replace`.
  Repeat repeat = Repeat::refuse;
  /// A power of two. A dataset keeps the sizes of blocks and files that its first step had.
  std::int64_t samples_per_block = 1 << 15;
  std::int64_t blocks_per_file = 128;
  IdxCompression compression = IdxCompression::raw;
  /// Without aggregation, a baseline for benchmarks, each rank writes its own runs of raw samples.
  /// On NFS, runs that fill no page still go to one rank for each page.
  bool aggregate = true;
  /// What an aggregator holds at once, or one block if that is more.
  std::int64_t buffer_bytes = 64 << 20;
  /// Per rank, for zip; 0 is every core that the rank may use.
  int threads = 1;
  /// Blocks reach the disk before the .idx file lists their step.
  bool sync = true;
  /// Of the dataset. When appending, they are added to those that it has.
  Attributes attributes{};
  /// Called by write(), on the caller's thread, with the fraction of the step that is written.
  std::function<void(double)> progress{};
  /// With Mode::overwrite, the old dataset stays until this many steps are whole. If the writer is
  /// destroyed sooner, they are dropped.
  std::int64_t overwrite_after = 1;
};

/// The same on every rank.
struct IdxStatistics {
  /// Each is the slowest rank's.
  struct Seconds {
    double plan = 0;
    double encode = 0;
    double aggregate = 0;
    double write = 0;
    double total = 0;
  };

  std::uint64_t raw_bytes = 0;
  std::uint64_t stored_bytes = 0;
  std::uint64_t files = 0;
  /// Separate writes of samples, by all ranks.
  std::uint64_t writes = 0;
  /// The fields whose names IDX cannot hold, with the names that they have there.
  std::map<std::string, std::string> renamed;
  Seconds seconds;
};

/// Writes steps as an IDX dataset, version 6, which OpenVisus reads. Each step has the same uniform
/// grid and the same fields, all on points or all on cells, with no tolerance and no other mesh.
/// The constructor and write() are collective, and throw the same Error on every rank or on none.
class IdxWriter {
 public:
#ifndef WAVEPATCH_WITHOUT_MPI
  /// `communicator` must be valid during each call. No message is sent on it.
  IdxWriter(MPI_Comm communicator, const std::filesystem::path& path, IdxOptions options = {});
#endif
  /// `path` ends in .idx; the blocks go into a folder beside it.
  IdxWriter(const CommunicatorPtr& communicator, const std::filesystem::path& path,
            IdxOptions options = {});
  /// For one process. MPI need not be initialised.
  explicit IdxWriter(const std::filesystem::path& path, IdxOptions options = {});
  ~IdxWriter();
  IdxWriter(IdxWriter&& other) noexcept;
  IdxWriter& operator=(IdxWriter&& other) noexcept;

  /// On return the .idx file lists the step, unless it waits for `overwrite_after`, and the arrays
  /// are free. After an Error the writer can go on. The boxes that a field takes from a
  /// SampleSource are all in memory at once.
  IdxStatistics write(const OutputStep& step);

  /// The highest step number in the dataset, not counting those that are about to be overwritten.
  [[nodiscard]] std::optional<std::int64_t> last_step() const;

 private:
  std::unique_ptr<detail::IdxWriterState> state_;
};

}  // namespace wavepatch
