#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <vector>

#include "wavepatch/error.hpp"
#include "wavepatch/step_range.hpp"

// Takes steps out of a dataset, all in one commit, and deletes their files and the shared data that
// no other step uses. One process calls it; it is not collective. It counts as a writer, so it
// throws ErrorKind::busy while another has the dataset open. After an Error the dataset has the
// steps that it had, unless the message says that they are removed.
namespace wavepatch {

struct RemoveOptions {
  /// Changes nothing, and tells what would be removed.
  bool dry_run = false;
};

struct Removal {
  /// The numbers of the removed steps, rising.
  std::vector<std::int64_t> steps;
  std::int64_t remaining_steps = 0;
  /// The size of the files that were deleted.
  std::uint64_t freed_bytes = 0;
  /// The size of those that still take room, since they have other links or a damaged step may
  /// share them.
  std::uint64_t left_bytes = 0;
};

/// Removes the steps with these numbers, in any order. It throws ErrorKind::not_found if one is not
/// in the dataset. An empty list removes nothing. `path` is the dataset or its manifest.
Removal remove_steps(const std::filesystem::path& path, const std::vector<std::int64_t>& steps,
                     const RemoveOptions& options = {});

inline Removal remove_steps(const std::filesystem::path& path,
                            std::initializer_list<std::int64_t> steps,
                            const RemoveOptions& options = {}) {
  return remove_steps(path, std::vector(steps), options);
}

/// Removes the steps in the range, and throws ErrorKind::not_found if it has none. A stride counts
/// step numbers. One that passes over none of several steps is refused as a likely mistake.
Removal remove_steps(const std::filesystem::path& path, const StepRange& range,
                     const RemoveOptions& options = {});

}  // namespace wavepatch
