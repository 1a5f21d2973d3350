#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "core/format/dataset_files.hpp"
#include "reader/sources/outages.hpp"
#include "wavepatch/support/bytes.hpp"

namespace wavepatch::detail {

/// Bytes of a file, and where they go.
struct Extent {
  std::uint64_t offset = 0;
  std::span<std::byte> out;
};

/// How to cut reads, given what one costs.
struct ReadTuning {
  /// Reading this much too many is cheaper than another read.
  std::uint64_t largest_bridged_gap = 256;
  /// What the patches that are read at once decode to.
  std::size_t batch_bytes = 4 << 20;
  /// Threads that it pays to keep waiting, however few may decode.
  int least_threads = 1;
};

/// A directory or a web server. Thread-safe.
class Source : public DatasetFiles {
 public:
  [[nodiscard]] virtual ReadTuning tuning() const = 0;

  // For the files of a step, which never change.
  /// `size` comes from metadata, so it is checked against the file's length before allocating.
  [[nodiscard]] virtual Bytes read_range(const std::string& name, std::uint64_t offset,
                                         std::uint64_t size) = 0;
  virtual void read(const std::string& name, std::span<const Extent> extents) = 0;

  std::atomic<std::uint64_t> bytes_read = 0;
  std::atomic<std::uint64_t> reads = 0;
  Outages outages;
};

/// Throws, saying what is there instead, if `location` is no dataset.
std::unique_ptr<Source> open_directory(const std::string& location);

/// Runs `work`, which checks or parses bytes of `name`, and names that file in any Error. `files`
/// is a Source or a Storage.
template <class Files, class Work>
auto examining(const Files& files, const std::string& name, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    const bool damaged = error.kind() == ErrorKind::damaged;
    fail(error.kind(), quote(files.locate(name)),
         damaged ? " is damaged: " : " cannot be read: ", error.what());
  }
}

}  // namespace wavepatch::detail
