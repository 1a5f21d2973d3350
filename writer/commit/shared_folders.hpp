#pragma once

#include <deque>
#include <set>

#include "core/format/step_metadata.hpp"
#include "wavepatch/support/file.hpp"

// The life of a shared part's folder: it is written before its first step is committed, found again
// for later steps, and deleted after the commit that takes away the last of them.
namespace wavepatch::detail {

struct StoredSharedPart {
  std::string folder;
  /// Its part.json. Empty if the folder is new.
  Bytes metadata;
};

/// The shared parts of the steps that were written last.
class RecentSharedParts {
 public:
  /// Those of a step that another writer has left are examined before they are used again.
  void add(const std::vector<SharedReference>& references, bool are_examined);
  /// Nothing if the part is unknown, is no longer whole, or may belong to another dataset.
  std::optional<StoredSharedPart> find(const fs::path& dataset, std::uint64_t key);

 private:
  struct Entry {
    SharedReference reference;
    bool is_examined;
  };
  /// The latest first.
  std::deque<Entry> entries_;
};

/// Those that the step.json in `step_folder` names. None if it is missing or damaged.
std::vector<SharedReference> shared_parts_of(const fs::path& step_folder);

/// Gives each new shared part of the step its part.json, and its reference the checksum. Returns
/// the bytes that the new parts take.
std::uint64_t finish_shared_parts(const fs::path& dataset, StepMetadata& step, bool sync);

/// The folders that these steps were the first to write, whether or not they got that far.
std::set<std::string> shared_folders_begun_by(const fs::path& dataset,
                                              std::span<const StepRecord> steps);

/// The folders that these committed steps use. If one is damaged it may use any, so these are all.
std::set<std::string> shared_folders_used_by(const fs::path& dataset,
                                             std::span<const StepRecord> steps);

/// Takes those that the committed or whole steps `kept` use out of `folders`. False if a damaged
/// step may use the rest.
bool erase_folders_used_by(const fs::path& dataset, std::span<const StepRecord> kept,
                           std::set<std::string>& folders);

/// Deletes those of `folders` that none of the steps `kept` uses. If one of these cannot be read,
/// it may use any, so all stay.
void delete_unused_shared_folders(const fs::path& dataset, std::set<std::string> folders,
                                  std::span<const StepRecord> kept);

/// For `repair`, which deletes nothing: moves all folders that none of the steps `kept` uses.
void move_unused_shared_folders(const fs::path& dataset, std::span<const StepRecord> kept,
                                const fs::path& target);

/// Gives the dataset `target` the part too, unless it has it. It can be interrupted and run again.
void copy_shared_part(const fs::path& dataset, const SharedReference& shared,
                      const fs::path& target, bool sync);

}  // namespace wavepatch::detail
