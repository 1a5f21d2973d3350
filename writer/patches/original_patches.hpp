#pragma once

#include <deque>
#include <map>

#include "core/codec/excerpts.hpp"
#include "writer/step/step_work.hpp"

namespace wavepatch::detail {

/// Finds the stored patches that those of a copy are made of.
class OriginalPatches {
 public:
  /// `field.stored` is set.
  OriginalPatches(const PartWork& work, const FieldWork& field);

  /// Whether the copy has just the patches of the original.
  [[nodiscard]] bool are_all_kept() const;
  /// For such a copy: calls `take(patch, chunks)` for those that this rank owns.
  void read_own(const std::function<void(std::int32_t, EncodedPatch)>& take) const;

  struct Found {
    std::vector<PatchWindow> windows;
    /// The only window is a whole patch, and all of the new one.
    bool is_uncut = false;
  };
  /// With no windows for a patch that would gain nothing from them.
  std::vector<Found> read(std::span<const PatchTask* const> tasks);

 private:
  /// The original's patch that has just the samples of this one, if there is one.
  [[nodiscard]] std::optional<std::int64_t> twin_of(std::int64_t patch) const;
  /// Adds the original's patch of each window to `numbers`.
  Found locate(const PatchTask& task, std::vector<std::int64_t>& numbers) const;

  const FieldWork& field_;
  const StoredSamples& stored_;
  PatchGrid patches_;
  PatchGrid originals_;
  bool has_same_levels_;

  /// A patch has windows in up to eight of the copy's, so the latest are kept.
  std::map<std::int64_t, std::shared_ptr<const EncodedPatch>> recent_;
  std::deque<std::int64_t> oldest_first_;
  std::size_t recent_bytes_ = 0;
};

}  // namespace wavepatch::detail
