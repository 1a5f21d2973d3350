#pragma once

#include "meshes/unstructured/read/stored_mesh.hpp"

namespace wavepatch::detail {

/// What becomes of a cell. A point belongs to the first part that has a cell on it.
enum class CellRole : std::uint8_t { none, own, ghost_of_earlier_part, ghost_of_later_part };

struct TakenChunk {
  ChunkPtr chunk;
  /// By cell; in a chunk without cells, by point.
  std::vector<CellRole> roles;

  explicit TakenChunk(ChunkPtr loaded, CellRole role = CellRole::own);
  /// By point, a bit for each role that a cell on it has.
  [[nodiscard]] std::vector<std::uint8_t> roles_of_points() const;
};

struct Assembly {
  /// The first so many of each chunk's columns.
  std::span<const FieldInfo> fields;
  /// If not, it is only for a picture, and has neither ids nor the cells' numbers.
  bool is_exact = true;
  bool has_ghosts = false;
};

/// Joins chunks into one mesh, in which the points that they share are one.
MeshPiece assemble(std::span<const TakenChunk> chunks, const Assembly& wanted);

}  // namespace wavepatch::detail
