#pragma once

#include "core/format/mesh_kind.hpp"

namespace wavepatch::detail {

/// Each block of a curvilinear mesh is a patch array of fields in the step's own part, and one of
/// positions in a shared part. In a large mesh, a block's upper faces are further arrays, so that
/// coarse levels get their last points without decoding whole patches.
struct CurvilinearKind {
  static constexpr const char* kName = kCurvilinearKind;

  static void declare(const Ranks& ranks, const OutputStep& step, const WriteOptions& options,
                      MeshPlans& plans, std::vector<MeshDeclaration>& meshes);
  static void describe(const MeshRecord& mesh, Part& own, MeshInfo& info, StepInfo& step);
  static std::unique_ptr<MeshView> view(const Step& step, const view::Content& content);
};

}  // namespace wavepatch::detail
