#pragma once

#include "core/format/mesh_kind.hpp"

namespace wavepatch::detail {

/// A variable is stored as a mesh is, but is no mesh to users and has no view. Its numbers are one
/// patch array. Those of a variable that is the same in all steps are in a shared part.
struct VariableKind {
  static constexpr const char* kName = kVariableRecord;

  static void declare(const Ranks& ranks, const OutputStep& step, const WriteOptions& options,
                      MeshPlans& plans, std::vector<MeshDeclaration>& meshes);
  static VariableInfo describe(const MeshRecord& record, Part& own);
};

void check_variable(const VariableInfo& variable);

}  // namespace wavepatch::detail
