#pragma once

#include "core/format/mesh_kind.hpp"

namespace wavepatch::detail {

/// A uniform or rectilinear grid is one patch array. Its description says where the points are.
struct GridKind {
  static constexpr const char* kName = kGridKind;

  static void declare(const Ranks& ranks, const OutputStep& step, const WriteOptions& options,
                      MeshPlans& plans, std::vector<MeshDeclaration>& meshes);
  static void describe(const MeshRecord& mesh, Part& own, MeshInfo& info, StepInfo& step);
  static std::unique_ptr<MeshView> view(const Step& step, const view::Content& content);
};

}  // namespace wavepatch::detail
