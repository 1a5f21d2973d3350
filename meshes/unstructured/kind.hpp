#pragma once

#include "core/format/mesh_kind.hpp"

namespace wavepatch::detail {

/// An unstructured mesh is cut into chunks of cells that lie close together. Their cells are one
/// shared part, their positions another, and their fields are in the step's own part.
struct UnstructuredKind {
  static constexpr const char* kName = kUnstructuredKind;

  static void declare(const Ranks& ranks, const OutputStep& step, const WriteOptions& options,
                      MeshPlans& plans, std::vector<MeshDeclaration>& meshes);
  static void describe(const MeshRecord& mesh, Part& own, MeshInfo& info, StepInfo& step);
  static std::unique_ptr<MeshView> view(const Step& step, const view::Content& content);
};

}  // namespace wavepatch::detail
