#pragma once

#include "meshes/unstructured/write/chunking.hpp"
#include "wavepatch/support/ranks.hpp"

namespace wavepatch::detail {

/// For each chunk, its cells that are not solid, and the faces that no other cell of any rank has.
/// They name their points by their places in the mesh. Faces are told apart by a hash of 64 bits,
/// which is enough for pictures. Collective.
std::vector<CutChunk> outer_surface(const Ranks& ranks, const LocalMesh& mesh,
                                    std::span<const CutChunk> chunks);

}  // namespace wavepatch::detail
