#pragma once

#include <optional>
#include <string>
#include <vector>

#include "convert/staging/temporary_folder.hpp"
#include "wavepatch/write_options.hpp"
#include "writer/commit/owner.hpp"
#include "writer/files/shared_files.hpp"

namespace wavepatch::convert {

/// Output files, in one folder or in one subfolder of it that has only such files, that get their
/// names only once all of them are whole. Until then they are in a folder beside them,
/// FIRST.partial-TOKEN.
class StagedFiles {
 public:
  /// Refuses files that exist, unless the mode is to overwrite. Removes what a killed run has left
  /// of the same output, and creates empty staged files. Collective.
  StagedFiles(const detail::Ranks& ranks, std::vector<std::string> paths,
              const WriteOptions& options);

  /// They are numbered as the paths are.
  [[nodiscard]] detail::SharedFiles& files() { return files_; }
  [[nodiscard]] std::filesystem::path staged_path(int file) const;
  /// A place for a file that is no part of the output.
  [[nodiscard]] std::filesystem::path scratch(int number) const;

  /// A deeply refined mesh as one grid may be. The free space is no limit, since some file systems
  /// compress. Collective.
  void refuse_more_than_the_disk(double bytes) const;

  /// The first path may refer to the others, so it never exists beside a mixture of old and new.
  /// Rank 0's `obsolete` files go with the old ones. After an error all those are still there.
  /// Collective.
  void publish(const std::vector<std::filesystem::path>& obsolete = {});

  /// Then the first path may be missing beside the others.
  static bool was_killed_while_publishing(const std::filesystem::path& first);

 private:
  /// Returns the prefix of the folder. Leftovers go first, since they may fill the disk.
  [[nodiscard]] std::filesystem::path make_way() const;
  /// The paths, with the subfolder in place of its files.
  [[nodiscard]] std::vector<std::filesystem::path> entries() const;
  [[nodiscard]] bool is_in_subfolder(const std::filesystem::path& path) const;
  void refuse_existing() const;
  void remove_leftovers(bool of_publishing) const;
  void replace_files(const std::vector<std::filesystem::path>& obsolete) const;

  const detail::Ranks& ranks_;
  std::vector<std::string> paths_;
  const WriteOptions& options_;
  TemporaryFolder folder_;
  /// On rank 0. It tells the next run whether this one still lives.
  std::optional<detail::Heartbeat> heartbeat_;
  detail::SharedFiles files_;
};

}  // namespace wavepatch::convert
