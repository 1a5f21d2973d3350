#pragma once

#include "core/format/json.hpp"
#include "wavepatch/output_step.hpp"

// One rank's meshes in terms of storage. A kind of mesh makes these of what the caller gave.
namespace wavepatch::detail {

/// Ranks match arrays and tables by their places in these lists, and fields by name. All that is
/// pointed to stays valid until the caller's arrays are free.
struct PartDeclaration {
  /// The ranks that give a member must agree on it.
  Json description = Json::object();
  /// Of each, only the number of points and the fields count.
  std::vector<const OutputGrid*> arrays{};
  /// Of each, only the fields count.
  std::vector<const OutputTable*> tables{};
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
};

}  // namespace wavepatch::detail
