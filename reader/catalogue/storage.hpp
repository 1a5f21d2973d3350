#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "reader/sources/source.hpp"

namespace wavepatch {
struct ReadOptions;
}

namespace wavepatch::detail {

/// The files of a dataset's steps, by their names inside it, wherever it is. A file that is missing
/// is ErrorKind::damaged while its step is committed, and stale after that. Thread-safe.
class Storage {
 public:
  /// `location` is a path or a URL.
  Storage(const std::string& location, const ReadOptions& options);

  [[nodiscard]] Source& source() const { return *source_; }
  /// The path or URL, for messages.
  [[nodiscard]] std::string locate(const std::string& name) const { return source_->locate(name); }

  [[nodiscard]] std::uint64_t size_of(const std::string& name);
  [[nodiscard]] Bytes read_whole(const std::string& name);
  [[nodiscard]] Bytes read_range(const std::string& name, std::uint64_t offset, std::uint64_t size);
  /// In any order, or all at once.
  void read(const std::string& name, std::span<const Extent> extents);

 private:
  std::unique_ptr<Source> source_;
};

}  // namespace wavepatch::detail
