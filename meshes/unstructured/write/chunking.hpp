#pragma once

#include "meshes/unstructured/chunk_cells.hpp"
#include "meshes/unstructured/write/local_mesh.hpp"

namespace wavepatch::detail {

/// A chunk, with the place that each of its points and cells has in the LocalMesh.
struct CutChunk {
  ChunkCells cells{};
  std::vector<std::uint32_t> point_places{};
  std::vector<std::uint32_t> cell_places{};
};

/// Makes chunks of a mesh whose points and cells have their numbers.
class ChunkCutter {
 public:
  explicit ChunkCutter(const LocalMesh& mesh)
      : mesh_(mesh), in_chunk_(mesh.flags.size(), kAbsent) {}

  /// Cuts the cells into chunks that are compact in space, and then the `unused` points. Within a
  /// chunk, both are in the order of their numbers.
  [[nodiscard]] std::vector<CutChunk> cut(std::span<const std::uint32_t> unused);

  /// Lists the points of a chunk whose cells still name them by their places in the mesh.
  void find_points(CutChunk& chunk);

 private:
  static constexpr std::uint32_t kAbsent = UINT32_MAX;

  [[nodiscard]] std::span<const std::uint32_t> faces_of_cell(std::uint32_t cell) const;
  [[nodiscard]] CutChunk chunk_of(std::vector<std::uint32_t> cells);

  const LocalMesh& mesh_;
  std::vector<std::uint32_t> in_chunk_;
};

/// A position in single precision, which has to tell neighbours apart even far from the origin.
std::array<float, 3> place_from(const std::array<double, 3>& corner,
                                const std::array<double, 3>& position);

}  // namespace wavepatch::detail
