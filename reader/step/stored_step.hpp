#pragma once

#include "core/format/step_metadata.hpp"
#include "reader/step/stored_part.hpp"

namespace wavepatch::detail {

/// A step's metadata, and the parts that hold its meshes. Thread-safe.
class StoredStep {
 public:
  StoredStep(const std::shared_ptr<ReadContext>& context, const StepRecord& record);

  [[nodiscard]] const StepRecord& record() const { return record_; }
  [[nodiscard]] const StepMetadata& metadata() const { return metadata_; }
  /// It has the meshes in the same order as the metadata.
  [[nodiscard]] const StepInfo& info() const { return info_; }
  [[nodiscard]] const std::shared_ptr<const StoredPart>& own() const { return own_; }
  [[nodiscard]] const std::shared_ptr<const StoredPart>& shared(
      const SharedReference& reference) const {
    return shared_.at(reference.folder);
  }
  /// The place among the meshes of the one of that kind and name, or of the only one of that kind
  /// if the name is empty. Throws if there is none.
  [[nodiscard]] std::size_t find_mesh(std::string_view kind, std::string_view name) const;

  /// Throws if a mesh that `matches` is of an unknown kind. Call it before saying that something is
  /// not there.
  void refuse_unreadable(const std::function<bool(const MeshInfo&)>& matches) const;

 private:
  StepRecord record_;
  StepMetadata metadata_;
  StepInfo info_;
  std::shared_ptr<const StoredPart> own_;
  /// By folder.
  std::map<std::string, std::shared_ptr<const StoredPart>> shared_;
};

}  // namespace wavepatch::detail
