#include "meshes/grid/kind.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/patch_size.hpp"
#include "writer/declare/declaration.hpp"

namespace wavepatch::detail {
namespace {

/// Fewer coordinates take little room, and a step that has them itself depends on no other file.
constexpr std::size_t kFewestSharedCoordinates = 4096;

MeshDeclaration declare_grid(const OutputGrid& grid, const Index3& patch) {
  const Geometry& geometry = grid.geometry;
  MeshDeclaration mesh{.name = grid.name, .kind = GridKind::kName, .noun = "grid"};
  mesh.own.arrays = {{&grid, patch}};
  mesh.own.description = {{"dimensions", geometry.dimensions},
                          {"origin", geometry.origin},
                          {"spacing", geometry.spacing},
                          {"coordinates", geometry.coordinates}};
  mesh.own.description["direction"] = geometry.direction;
  const auto& [x, y, z] = geometry.coordinates;
  if (x.size() + y.size() + z.size() >= kFewestSharedCoordinates) {
    mesh.shared.emplace_back().description["coordinates"] =
        std::exchange(mesh.own.description["coordinates"], "shared");
  }
  return mesh;
}

}  // namespace

void GridKind::declare(const Ranks& /*ranks*/, const OutputStep& step, const WriteOptions& options,
                       MeshPlans& /*plans*/, std::vector<MeshDeclaration>& meshes) {
  for (const OutputGrid& grid : step.grids) {
    const Index3 patch =
        patch_of_copies(grid.fields, choose_patch(grid.geometry.points, options.patch));
    check_grid({grid.name, grid.geometry, patch, {}});
    meshes.push_back(declare_grid(grid, patch));
  }
}

}  // namespace wavepatch::detail
