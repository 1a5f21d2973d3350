#pragma once

#include "core/format/mesh_kind.hpp"

namespace wavepatch::detail {

/// An AMR mesh is one sparse array for each way in which its fields are centred. The refinements
/// lie one behind the other in each array, so that they share a field's tolerance and range, and
/// are balanced over the ranks and the files as one.
struct AmrKind {
  static constexpr const char* kName = kAmrKind;

  static void declare(const Ranks& ranks, const OutputStep& step, const WriteOptions& options,
                      MeshPlans& plans, std::vector<MeshDeclaration>& meshes);
  static void describe(const MeshRecord& mesh, Part& own, MeshInfo& info, StepInfo& step);
  static std::unique_ptr<MeshView> view(const Step& step, const view::Content& content);
};

}  // namespace wavepatch::detail
