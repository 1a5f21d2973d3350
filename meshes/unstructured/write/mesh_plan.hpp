#pragma once

#include "meshes/unstructured/chunk_cells.hpp"
#include "meshes/unstructured/description.hpp"
#include "meshes/unstructured/write/shared_points.hpp"
#include "writer/declare/declaration.hpp"

namespace wavepatch::detail {

/// Where a chunk's values come from.
struct PlannedChunk {
  /// By centering.
  std::array<std::vector<std::uint32_t>, 2> sources;
  /// Values are predicted along them. Decoding them anew would take a third of each step's time.
  ChunkCells cells;
};

/// All that a rank keeps of a mesh while its cells stay the same.
struct MeshPlan {
  PointTraffic traffic;
  PointCopies copies;
  /// By Detail.
  std::vector<std::vector<PlannedChunk>> chunks;
  /// Their boxes come with the positions.
  std::vector<ChunkSummary> summaries;
  PartDeclaration cells;
};

/// What the ranks' pieces have in common.
struct MeshOutline {
  /// Only what does not follow from the cells.
  UnstructuredInfo info;
  std::uint64_t pieces = 0;
  bool has_point_numbers = false;
  bool has_cell_numbers = false;
};

/// Collective.
MeshPlan plan_mesh(const Ranks& ranks, LocalMesh mesh, const MeshOutline& outline, int threads);

}  // namespace wavepatch::detail
