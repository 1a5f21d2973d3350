#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include <map>
#include "reader/catalogue/storage.hpp"
#include "reader/step/patch_cache.hpp"

namespace wavepatch::detail {

/// What one thread needs to read patches.
struct Workspace {
  Scratch scratch;
  Buffer chunks;
  /// One component of a chunk of rows.
  Buffer column;
  /// By level, where no cache keeps them.
  std::vector<DecodedLevel> levels;
};

/// Lends workspaces and takes them back, since touching fresh memory costs more than decoding.
class WorkspacePool {
 public:
  template <class Work>
  void lend(const Work& work) {
    std::unique_ptr<Workspace> workspace;
    {
      const std::lock_guard lock(mutex_);
      if (!idle_.empty()) {
        workspace = std::move(idle_.back());
        idle_.pop_back();
      }
    }
    if (!workspace) workspace = std::make_unique<Workspace>();
    work(*workspace);
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(workspace));
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<Workspace>> idle_;
};

class StoredPart;

/// What all steps and fields of one open dataset share.
struct ReadContext {
  ReadContext(const std::string& location, const ReadOptions& options)
      : storage(location, options) {}

  /// For work that reads more than it computes.
  [[nodiscard]] int reading_threads() const {
    return std::max(threads, storage.source().tuning().least_threads);
  }

  Storage storage;
  PatchCache cache;
  WorkspacePool workspaces;
  std::mutex shared_parts_mutex;
  /// Those that are open, by folder and checksum.
  std::map<std::pair<std::string, std::uint64_t>, std::weak_ptr<const StoredPart>> shared_parts;
  int threads = 1;
  std::atomic<std::uint64_t> files_opened = 0;
  std::atomic<std::uint64_t> chunks_decoded = 0;
};

}  // namespace wavepatch::detail
