#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "core/format/dataset_files.hpp"
#include "writer/commit/owner.hpp"

namespace wavepatch::detail {

constexpr const char* kNextManifestName = "manifest.next";

/// Keeps other writers out of a dataset, with flock where that works and without it where not.
///
/// The holder has a folder, its *desk*, from which it commits by renaming a manifest. A successor
/// that takes it for dead renames the desk, so a holder that was only stalled cannot commit.
class WriterLock {
 public:
  /// Throws if another writer lives. It may take half a minute to find out.
  WriterLock(const fs::path& dataset, const std::string& shown_path);

  [[nodiscard]] const fs::path& desk() const { return desk_->path; }
  /// Whatever was read from the dataset before this returns true was not a successor's.
  [[nodiscard]] bool held() const;
  void confirm() const;
  /// The desks of earlier writers that did not finish, which can commit no more.
  [[nodiscard]] std::vector<fs::path> fenced_desks() const;
  /// Once their journals are gone and their log is no longer in use.
  void remove_fenced_desks() const;

 private:
  /// One that has a journal stays behind, without its owner.
  struct Desk {
    explicit Desk(fs::path folder) : path(std::move(folder)) {}
    ~Desk();
    Desk(const Desk&) = delete;
    Desk& operator=(const Desk&) = delete;

    fs::path path;
    pid_t process = 0;
    std::optional<Heartbeat> heartbeat;
  };

  [[nodiscard]] bool take_flock();
  [[noreturn]] void refuse(const std::string& owner) const;
  /// False if another writer was starting at the same time.
  bool try_to_take();

  fs::path dataset_;
  std::string shown_path_;
  File file_;
  std::optional<Desk> desk_;
};

/// Of living and of earlier writers.
std::vector<fs::path> all_desks(const fs::path& dataset);
/// True if the folder has nothing but what locking puts there.
bool holds_only_the_lock(const fs::path& dataset);

}  // namespace wavepatch::detail
