#pragma once

#include <functional>
#include <set>

#include "core/format/shared_part.hpp"

namespace wavepatch::detail {

constexpr const char* kStepMetadataName = "step.json";
/// The kind of a record that is a variable, and no mesh.
constexpr const char* kVariableRecord = "variable";

struct MeshRecord {
  std::string name;
  std::string kind;
  Attributes attributes{};
  Description description{};
  /// Their numbers in the step's own part.
  std::vector<int> arrays{};
  std::vector<int> tables{};
  std::vector<SharedReference> shared{};
  std::vector<int> chunk_lists{};
};

/// What step.json holds. A copy points to the same parts.
struct StepMetadata {
  std::int64_t step = 0;
  double time = 0;
  Attributes attributes{};
  std::vector<MeshRecord> meshes{};
  /// Each of its arrays, tables and chunk lists belongs to one mesh.
  std::shared_ptr<Part> own = std::make_shared<Part>();
};

/// Calls `visit(reference)` for the shared parts of all meshes, in their order.
template <class Step, class Visit>
void for_each_shared(Step& step, const Visit& visit) {
  for (auto& mesh : step.meshes) {
    for (auto& reference : mesh.shared) visit(reference);
  }
}

Bytes serialise(const StepMetadata& step);
/// Of any version up to kFormatVersion. Shared parts are not read.
StepMetadata parse_step_metadata(ByteSpan text);

/// Removes the shared folders that any of `steps` uses from `folders`. It starts with the last
/// step, and stops once none is left. `read` gives a file of the dataset.
void erase_used_folders(std::set<std::string>& folders, std::span<const StepRecord> steps,
                        const std::function<Bytes(const std::string&)>& read);

}  // namespace wavepatch::detail
