#pragma once

#include "core/format/part.hpp"
#include "core/format/step_log.hpp"

// Data that several steps use, such as the points of a mesh that does not change. It has a folder
// of its own, which stays for as long as any step refers to it.
namespace wavepatch::detail {

/// Inside `steps`, so that it goes wherever a link sends the steps.
constexpr const char* kSharedDirectory = "steps/shared";
constexpr const char* kPartMetadataName = "part.json";

struct SharedReference {
  /// Within kSharedDirectory.
  std::string folder{};
  /// A hash of what the writer was given, by which it recognises the same data in a later step.
  std::uint64_t key = 0;
  /// Of part.json. A new part has none until its step is committed.
  std::optional<std::uint64_t> checksum{};
  /// Null until it has been read.
  std::shared_ptr<Part> part{};

  /// Relative to the dataset.
  [[nodiscard]] std::string directory() const { return concat(kSharedDirectory, '/', folder); }
  [[nodiscard]] std::string metadata_file() const {
    return concat(directory(), '/', kPartMetadataName);
  }
};

/// A folder is named after the step that wrote it, so that a journal which lists the step also
/// accounts for the folder.
std::string shared_folder_name(const StepRecord& first_user, std::int64_t number);
/// The number and the token of that step, if `folder` is such a name.
std::optional<StepRecord> first_user_of(std::string_view folder);

Bytes serialise(const Part& shared);
/// `text` is the file as it is stored. It must match the reference's checksum.
std::shared_ptr<Part> parse_shared_part(const SharedReference& reference, Bytes text);

}  // namespace wavepatch::detail
