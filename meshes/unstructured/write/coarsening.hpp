#pragma once

#include "meshes/unstructured/write/chunking.hpp"
#include "wavepatch/support/ranks.hpp"

namespace wavepatch::detail {

/// Makes coarse meshes by vertex clustering. Points that lie close together are drawn into one of
/// them, and the triangles and tetrahedra that keep all their corners remain. Any mix of cells can
/// be coarsened so, and the chunks of a rank still meet. What it returns names its points by their
/// places in the mesh.
class Coarsening {
 public:
  /// `surfaces` are those of outer_surface(). Collective.
  Coarsening(const Ranks& ranks, const LocalMesh& mesh, std::span<const CutChunk> chunks,
             std::span<const CutChunk> surfaces);

  [[nodiscard]] CutChunk of_surface(const CutChunk& surface) const;
  [[nodiscard]] CutChunk of_cells(const CutChunk& chunk) const;

 private:
  /// By point, the one that stands for it.
  std::vector<std::uint32_t> leaders_;
};

}  // namespace wavepatch::detail
