#pragma once

#include <array>
#include <span>

#include "meshes/unstructured/write/given_field.hpp"
#include "wavepatch/output_unstructured.hpp"

namespace wavepatch::detail {

/// This rank's pieces as one mesh, checked, and without ghost cells. The *source* of a point or a
/// cell is its place in the arrays of the fields.
struct LocalMesh {
  enum PointFlag : std::uint8_t { kUsed = 1, kUsedByGhost = 2, kGhost = 4, kShared = 8 };

  // By point, in the order of the sources.
  std::vector<std::array<double, 3>> positions;
  std::vector<std::uint8_t> flags;
  std::vector<std::int64_t> point_ids;
  std::vector<std::int64_t> point_numbers;
  /// Where each piece's points end.
  std::vector<std::uint32_t> piece_ends;

  // By cell.
  std::vector<CellType> types;
  std::vector<std::int64_t> offsets{0};
  std::vector<std::uint32_t> connectivity;
  std::vector<std::uint32_t> cell_sources;
  std::vector<std::int64_t> cell_ids;
  std::vector<std::int64_t> cell_numbers;
  /// As in ChunkCells; and for each polyhedron, its cell and where its faces start.
  std::vector<std::uint32_t> faces;
  std::vector<std::pair<std::uint32_t, std::size_t>> polyhedra;

  [[nodiscard]] std::span<const std::uint32_t> points_of(std::size_t cell) const {
    return {connectivity.data() + offsets[cell], connectivity.data() + offsets[cell + 1]};
  }
  /// A cell uses it, or no cell does and it is no ghost.
  Type position_type = Type::float64;

  [[nodiscard]] bool is_kept(std::size_t point) const {
    return (flags[point] & kUsed) != 0 || (flags[point] & (kUsedByGhost | kGhost)) == 0;
  }
};

/// Of the points and of the cells of all pieces, ghosts included. It checks only the lengths of
/// their arrays.
std::array<std::int64_t, 2> count_samples(const OutputUnstructured& mesh);

/// It changes whenever the cells, ids, ghosts or numbers do. The pieces have been counted.
std::uint64_t hash_pieces(const OutputUnstructured& mesh);

/// Throws an error that names the cell that is wrong. The pieces have been counted.
LocalMesh join_pieces(const OutputUnstructured& mesh, const GivenField& positions);

}  // namespace wavepatch::detail
