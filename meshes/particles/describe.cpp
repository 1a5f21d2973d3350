#include "meshes/particles/kind.hpp"
#include "wavepatch/support/bytes.hpp"

namespace wavepatch::detail {

void ParticleKind::describe(const MeshRecord& mesh, Part& own, MeshInfo& info, StepInfo& step) {
  expect(
      mesh.tables.size() == 1 && mesh.arrays.empty() && mesh.shared.empty() && !mesh.name.empty(),
      "a particle set is one table with a name");
  Table& table = own.tables[mesh.tables[0]];
  table.nouns = nouns();
  table.info.attributes = mesh.attributes;
  info.points = table.info.count;
  for (const TableFileInfo& file : table.info.files) {
    for (int axis = 0; axis < 3; ++axis) info.bounds[axis].include(file.box[axis]);
  }
  step.particles.push_back(table.info);
}

}  // namespace wavepatch::detail
