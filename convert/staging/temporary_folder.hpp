#pragma once

#include <filesystem>
#include <string>

#include "convert/pipeline/signal_watch.hpp"
#include "wavepatch/support/ranks.hpp"

namespace wavepatch::convert {

/// A new folder that all ranks know. It is removed at the end, and if a signal ends the process.
class TemporaryFolder {
 public:
  /// Its path is rank 0's `prefix` and a random token. Collective.
  TemporaryFolder(const detail::Ranks& ranks, const std::filesystem::path& prefix);
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  bool owner_;
  std::filesystem::path path_;
  /// On every rank, since a launcher kills the others as soon as one has ended.
  OnInterruption removal_;
};

/// What a folder's name gains while it is being removed.
constexpr const char* kDiscardedEnding = ".discarded";

/// Renames it first, so that whoever still uses it finds all of it or nothing. Errors are ignored.
void discard_folder(const std::filesystem::path& folder);

}  // namespace wavepatch::convert
