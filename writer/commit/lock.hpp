#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/format/dataset_files.hpp"
#include "writer/commit/owner.hpp"

namespace wavepatch::detail {

constexpr const char* kNextManifestName = "manifest.next";

/// Keeps other writers out of a dataset, with flock where that works and without it where not.
///
/// The holder commits by renaming a manifest out of its *staging folder*. If its heartbeat stops,
/// the next writer renames that folder, so that the old one cannot commit even if it was only
/// stalled.
class WriterLock {
 public:
  /// Throws if another writer lives. It may take half a minute to find out.
  WriterLock(const fs::path& dataset, const std::string& shown_path);

  [[nodiscard]] const fs::path& staging_folder() const { return folder_->path; }
  /// If it is true, no other writer has changed the dataset so far.
  [[nodiscard]] bool held() const;
  void confirm() const;
  /// The staging folders of earlier writers that did not finish, which can commit no more.
  [[nodiscard]] std::vector<fs::path> fenced_folders() const;
  /// Once their journals are gone and their log is no longer in use.
  void remove_fenced_folders() const;

 private:
  /// It is removed at the end, unless it still has a journal for the next writer.
  struct StagingFolder {
    explicit StagingFolder(fs::path folder) : path(std::move(folder)) {}
    ~StagingFolder();
    StagingFolder(const StagingFolder&) = delete;
    StagingFolder& operator=(const StagingFolder&) = delete;

    fs::path path;
    std::int64_t process = 0;
    std::optional<Heartbeat> heartbeat;
  };

  [[nodiscard]] bool take_flock();
  [[noreturn]] void refuse(const std::string& owner) const;
  /// False if another writer was starting at the same time.
  bool try_to_take();

  fs::path dataset_;
  std::string shown_path_;
  File file_;
  std::optional<StagingFolder> folder_;
};

/// Of living and of earlier writers.
std::vector<fs::path> all_staging_folders(const fs::path& dataset);
/// True if the folder has nothing but what locking puts there.
bool holds_only_the_lock(const fs::path& dataset);

}  // namespace wavepatch::detail
