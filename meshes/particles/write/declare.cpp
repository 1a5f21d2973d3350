#include "meshes/particles/kind.hpp"
#include "writer/declare/declaration.hpp"

namespace wavepatch::detail {

void ParticleKind::declare(const Ranks& /*ranks*/, const OutputStep& step,
                           const WriteOptions& /*options*/, MeshPlans& /*plans*/,
                           std::vector<MeshDeclaration>& meshes) {
  for (const OutputParticles& set : step.particles) {
    if (set.name.empty()) reject("a particle set needs a name");
    meshes.push_back({.name = set.name,
                      .kind = kName,
                      .noun = nouns().table,
                      .row_noun = nouns().row,
                      .attributes = set.attributes,
                      .own = {.tables = {&set}}});
  }
}

}  // namespace wavepatch::detail
