#pragma once

#include "core/format/mesh_kind.hpp"

namespace wavepatch::detail {

/// A particle set is one table, with a row for each particle.
struct ParticleKind {
  static constexpr const char* kName = kParticleKind;
  static TableNouns nouns() { return {"particle set", "particle"}; }

  static void declare(const Ranks& ranks, const OutputStep& step, const WriteOptions& options,
                      MeshPlans& plans, std::vector<MeshDeclaration>& meshes);
  static void describe(const MeshRecord& mesh, Part& own, MeshInfo& info, StepInfo& step);
  static std::unique_ptr<MeshView> view(const Step& step, const view::Content& content);
};

}  // namespace wavepatch::detail
