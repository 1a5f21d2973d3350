#pragma once

#include <atomic>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <string>

#include "core/util/file.hpp"

namespace wavepatch::detail {

/// The files of a dataset, by their names inside it. All reading goes through here and is counted.
/// Thread-safe.
class Storage {
 public:
  using Handle = std::shared_ptr<const File>;

  /// Throws, saying what is there instead, if `location` is no dataset.
  explicit Storage(const std::string& location);

  /// The path, for messages.
  [[nodiscard]] std::string locate(const std::string& name) const;

  // The dataset names these files, so one that is missing is damage.
  /// Always what is there now, even if the file was read before.
  [[nodiscard]] Bytes read_whole(const std::string& name);
  [[nodiscard]] Bytes read_range(const std::string& name, std::uint64_t offset, std::uint64_t size);
  [[nodiscard]] Handle open(const std::string& name);
  void read(const Handle& file, std::uint64_t offset, std::span<std::byte> out);

  [[nodiscard]] std::uint64_t bytes_read() const { return bytes_read_; }
  [[nodiscard]] std::uint64_t reads() const { return reads_; }

 private:
  fs::path shown_root_;
  fs::path root_;
  std::mutex mutex_;
  /// The most recently used first.
  std::list<std::pair<std::string, Handle>> open_files_;
  std::atomic<std::uint64_t> bytes_read_ = 0;
  std::atomic<std::uint64_t> reads_ = 0;
};

/// Runs `work`, which checks or parses bytes of `name`, and names that file in any Error.
template <class Work>
auto examining(const Storage& storage, const std::string& name, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    const bool damaged = error.kind() == ErrorKind::damaged;
    fail(error.kind(), quote(storage.locate(name)),
         damaged ? " is damaged: " : " cannot be read: ", error.what());
  }
}

}  // namespace wavepatch::detail
