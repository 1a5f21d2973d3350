#pragma once

#include <any>

#include "core/format/json.hpp"
#include "core/format/part.hpp"
#include "writer/step/step_work.hpp"

// One rank's meshes in terms of storage. A kind of mesh makes these of what the caller gave.
namespace wavepatch::detail {

struct ArrayDeclaration {
  /// Only the number of points and the fields count.
  const OutputGrid* given;
  Index3 patch;
  /// The same on all ranks. Its patches hold all boxes, and may have gaps.
  std::optional<SparsePatches> sparse{};
};

/// Ranks match arrays and tables by their places in these lists, and fields by name. All that is
/// pointed to stays valid until the caller's arrays are free.
struct PartDeclaration {
  /// The ranks that give a member must agree on it.
  Json description = Json::object();
  std::vector<ArrayDeclaration> arrays{};
  /// Of each, only the fields count.
  std::vector<const OutputTable*> tables{};
  /// Every rank gives all of them, even if it has no chunk.
  std::vector<GivenChunks> chunk_lists{};
};

struct MeshDeclaration {
  std::string name;
  std::string kind;
  /// What messages call the mesh, and a row of its tables.
  std::string noun = "mesh";
  std::string row_noun = "row";
  Attributes attributes{};
  /// Stored with every step.
  PartDeclaration own{};
  /// Each is stored only if an earlier step does not have the same already.
  std::vector<PartDeclaration> shared{};
  /// Keeps what the parts point to alive, where that is not the caller's.
  std::shared_ptr<const void> kept{};
  double encoding_seconds = 0;
};

/// What the kinds keep from one step to the next, each under its own name.
struct MeshPlans {
  std::map<std::string, std::any> by_kind;
};

}  // namespace wavepatch::detail
