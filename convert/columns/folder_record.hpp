#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace wavepatch::convert {

/// What `extract` notes in a folder of particles, to tell its own files from the user's later on.
struct FolderRecord {
  static constexpr const char* kFileName = ".wavepatch.json";

  struct Entry {
    /// The file's size and time, which change when someone saves it again.
    std::string stamp;
    /// Empty for a file that was there already, and so belongs to other particles.
    std::string field;
  };

  /// Empty if the folder has none.
  static FolderRecord read(const std::filesystem::path& folder);
  [[nodiscard]] std::string text() const;

  void add(const std::filesystem::path& file, std::string field);
  /// The field that `extract` wrote under the file's name, or nothing.
  [[nodiscard]] std::string field_of(const std::filesystem::path& file) const;
  /// Whether the file is listed, and has not been saved again since.
  [[nodiscard]] bool is_unchanged(const std::filesystem::path& file) const;

  /// By the file's name.
  std::map<std::string, Entry> entries;
};

}  // namespace wavepatch::convert
