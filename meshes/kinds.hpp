#pragma once

#include <string_view>

#include "meshes/amr/kind.hpp"
#include "meshes/curvilinear/kind.hpp"
#include "meshes/grid/kind.hpp"
#include "meshes/particles/kind.hpp"
#include "meshes/unstructured/kind.hpp"
#include "meshes/variable/kind.hpp"

// A kind of mesh is a struct with a name, `kName`, and three static functions. Each of them is in
// another library, so that a reader links nothing of the writer.
//
// `declare` adds this rank's meshes of its kind to the step, as patch arrays, tables and chunk
// lists. It is collective.
// `describe` checks a stored mesh, completes its arrays, its tables and its MeshInfo, and adds it
// to its list in the StepInfo. It throws if the mesh makes no sense. `view` gives what plans and
// reads the pictures and measurements of a mesh.
namespace wavepatch::detail {

template <class Visit>
void for_each_kind(const Visit& visit) {
  visit(GridKind());
  visit(AmrKind());
  visit(CurvilinearKind());
  visit(UnstructuredKind());
  visit(ParticleKind());
}

inline void declare_all_kinds(const Ranks& ranks, const OutputStep& step,
                              const WriteOptions& options, MeshPlans& plans,
                              std::vector<MeshDeclaration>& meshes) {
  for_each_kind(
      [&]<class Kind>(Kind /*kind*/) { Kind::declare(ranks, step, options, plans, meshes); });
  VariableKind::declare(ranks, step, options, plans, meshes);
}

/// Calls `visit` with the kind of that name. False if there is none.
template <class Visit>
bool with_kind(std::string_view name, const Visit& visit) {
  bool found = false;
  for_each_kind([&]<class Kind>(Kind kind) {
    if (name != Kind::kName) return;
    found = true;
    visit(kind);
  });
  return found;
}

}  // namespace wavepatch::detail
